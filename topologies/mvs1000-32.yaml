# MVS-1000 with 32 nodes; the links between modules are a reconstruction
topology: {kind: mvs, nodes: 32}
traffic: {pattern: uniform, load: 0.15, packet: 5}
