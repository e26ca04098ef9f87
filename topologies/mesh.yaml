# 8x8 mesh
topology: {kind: mesh, dims: [8, 8]}
traffic: {pattern: uniform, load: 0.2, packet: 5}
