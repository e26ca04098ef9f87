# 4-ary 3-tree of 64 endpoints
topology: {kind: fattree, k: 4, n: 3}
traffic: {pattern: uniform, load: 0.3, packet: 5}
