# MVS-1000 with 128 nodes; the links between modules are a reconstruction
topology: {kind: mvs, nodes: 128}
traffic: {pattern: uniform, load: 0.15, packet: 5}
