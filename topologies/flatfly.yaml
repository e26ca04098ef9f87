# Flattened butterfly: 4x4 routers with 4 endpoints each
topology: {kind: flatfly, k: 4, n: 2}
traffic: {pattern: uniform, load: 0.3, packet: 5}
