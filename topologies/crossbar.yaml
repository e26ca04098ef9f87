# 8x8 crossbar with FIFO inputs
topology: {kind: crossbar}
traffic: {pattern: uniform, load: 0.4, packet: 5}
