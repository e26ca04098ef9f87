# 4-ary 3-fly of 64 endpoints
topology: {kind: fly, k: 4, n: 3}
traffic: {pattern: uniform, load: 0.3, packet: 5}
