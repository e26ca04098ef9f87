# Packet-switched Clos network C(4, 4, 3) of 12 ports
topology: {kind: clos, n: 4, r: 3}
traffic: {pattern: uniform, load: 0.3, packet: 5}
