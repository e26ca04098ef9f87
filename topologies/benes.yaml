# Circuit-switched Benes network of 8 ports
topology: {kind: benes, ports: 8, switching: circuit}
traffic: {pattern: uniform, load: 0.3, packet: 5}
