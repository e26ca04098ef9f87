/* What the benchmark runs. */
#pragma once

#include <stddef.h>

enum { RTL = 1, BOOKSIM = 2, BOTH = RTL | BOOKSIM };

#define FATTREE "topology=fattree routing_function=nca n=3 "
#define FLY "topology=fly routing_function=dest_tag "

struct bench_case {
    const char *name;
    const char *settings; /* on top of base.cfg */
    unsigned period;      /* half the cycles */
    unsigned peers;       /* the largest take the peers too long */
    const char *fabric;   /* ours, where BookSim has only a router network of the same size */
};

static const struct bench_case router_cases[] = {
    {"8x8 mesh, 0.02", "injection_rate=0.02", 100000, BOTH, NULL},
    {"8x8 mesh, 0.2", "injection_rate=0.2", 20000, BOTH, NULL},
    {"8x8 mesh, 0.35", "injection_rate=0.35", 10000, BOTH, NULL},
    {"8x8 mesh, 0.3, 1 flit", "injection_rate=0.3 packet_size=1", 8000, BOTH, NULL},
    {"32x32 mesh, 0.05", "injection_rate=0.05 k=32", 1000, BOTH, NULL},
    {"8x8 torus, 0.3", "injection_rate=0.3 topology=torus routing_function=dim_order", 15000, BOTH,
     NULL},
    {"2-ary 6-fly, 0.3", FLY "injection_rate=0.3 k=2 n=6", 15000, BOTH, NULL},
    {"4-ary 3-tree, 0.4", FATTREE "injection_rate=0.4 k=4", 15000, BOTH, NULL},
    {"8-ary 3-tree, 0.3", FATTREE "injection_rate=0.3 k=8", 2000, BOTH, NULL},
    {"16-ary 3-tree, 0.3", FATTREE "injection_rate=0.3 k=16", 200, BOOKSIM, NULL},
    {"dragonfly 1,056, 0.3",
     "topology=dragonflynew routing_function=min k=4 n=1 num_vcs=2 vc_buf_size=256 "
     "injection_rate=0.3",
     1200, BOTH, NULL},
    {"8x8 mesh, saturated", "injection_rate=1.0", 5000, BOTH, NULL},
    {"8x8 mesh, 0.2, 16 VCs", "injection_rate=0.2 num_vcs=16", 10000, BOTH, NULL},
    {"6x6x6 mesh, 0.2, 3 VCs",
     "injection_rate=0.2 k=6 n=3 num_vcs=3 packet_size=20 routing_delay=0 "
     "vc_allocator=separable_input_first sw_allocator=separable_input_first",
     5000, BOTH, NULL},
    {"128-port switch, 0.3", FLY "injection_rate=0.3 k=128 n=1", 20000, BOOKSIM, NULL},
    {"300-port switch, 0.3", FLY "injection_rate=0.3 k=300 n=1", 8000, BOOKSIM, NULL},
    {"316x316 mesh, 0.005", "injection_rate=0.005 k=316", 200, 0, NULL},
};

static const struct bench_case switch_cases[] = {
    {"bus of 8, 0.06", NULL, 1000000, RTL, "bus"},
    {"bus of 512, 0.001", NULL, 500000, 0, "bus topology.ports=512 traffic.load=0.001"},
    {"crossbar of 8, 0.4", NULL, 200000, RTL, "crossbar"},
    {"crossbar of 128, 0.3", FLY "injection_rate=0.3 k=128 n=1", 20000, BOOKSIM,
     "crossbar topology.ports=128 traffic.load=0.3"},
    {"VOQ of 8, 0.8", NULL, 100000, RTL, "crossbar topology.queues=voq traffic.load=0.8"},
    {"VOQ of 256, 0.8", NULL, 4000, 0,
     "crossbar topology.queues=voq topology.ports=256 traffic.load=0.8"},
    {"2x2 element, 0.4", NULL, 500000, RTL, "element"},
    {"omega of 16, 0.25", NULL, 100000, RTL, "delta"},
    {"omega of 1,024, 1.0", NULL, 2000, 0,
     "delta topology.stages=10 topology.conflict=reject traffic.load=1"},
    {"buffered 4^2, 0.3", NULL, 100000, RTL,
     "delta topology.a=4 topology.stages=2 topology.buffered=1 traffic.packet=5 traffic.load=0.3"},
    {"buffered 4^5, 0.3", FLY "injection_rate=0.3 k=4 n=5", 1000, BOOKSIM,
     "delta topology.a=4 topology.stages=5 topology.buffered=1 traffic.packet=5 traffic.load=0.3"},
    {"Clos of 12, 0.3", NULL, 100000, RTL, "clos"},
    {"Clos of 1,024, 0.3", NULL, 2000, 0, "clos topology.n=32 topology.r=32"},
    {"circuit Clos of 12, 0.3", NULL, 50000, RTL, "clos topology.switching=circuit"},
    {"circuit Clos of 1,024, 0.3", NULL, 2000, 0,
     "clos topology.switching=circuit topology.n=32 topology.m=63 topology.r=32"},
    {"circuit Benes of 8, 0.3", NULL, 50000, RTL, "benes"},
    {"circuit Benes of 256, 0.2", NULL, 2000, 0, "benes topology.ports=256 traffic.load=0.2"},
};
