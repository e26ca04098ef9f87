# Unbuffered omega network: 4 stages of 2x2 elements
topology: {kind: delta, stages: 4}
traffic: {pattern: uniform, load: 0.25, packet: 1}
