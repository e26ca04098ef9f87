# MVS-100: one module of 16 nodes
topology: {kind: mvs, nodes: 16}
traffic: {pattern: uniform, load: 0.2, packet: 5}
