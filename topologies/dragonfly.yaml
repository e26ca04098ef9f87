# Dragonfly: 9 groups of 4 routers with 2 endpoints each
topology: {kind: dragonfly, k: 2, latency: 2, global_latency: 10}
router: {buffer: 32}
traffic: {pattern: uniform, load: 0.3, packet: 5}
