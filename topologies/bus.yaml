# Shared bus of 8 masters
topology: {kind: bus}
traffic: {pattern: uniform, load: 0.06, packet: 5}
