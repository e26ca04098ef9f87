# One 2x2 element without buffers
topology: {kind: delta, a: 2, stages: 1}
traffic: {pattern: uniform, load: 0.4, packet: 1}
