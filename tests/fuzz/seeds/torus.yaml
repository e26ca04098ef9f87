topology:
  kind: torus
  dims: [3, 2]
  link_latencies: [[0, 1, 5]]
router: {vcs: 1, allocator: separable, iterations: 2, flow_control: cut-through}
routing: {policy: up-down, class_vcs: 1}
traffic: {pattern: hotspot, hotspots: [1, 2], packet: [1, 3], injection: bursty, burst: 9, duty: 0.5, stall: 0.1}
run: {warmup: 2, cycles: 9, seed: 3}
traffic.load=0.5