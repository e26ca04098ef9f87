# 8x8 torus
topology: {kind: torus, dims: [8, 8]}
router: {vcs: 4, buffer: 8}
traffic: {pattern: uniform, load: 0.3, packet: 5}
