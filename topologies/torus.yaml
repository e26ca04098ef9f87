# 8x8 torus
topology: {kind: torus, dims: [8, 8]}
traffic: {pattern: uniform, load: 0.3, packet: 5}
