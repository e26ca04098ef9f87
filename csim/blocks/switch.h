/* The state of the switches that are not routers: the same ports round a core of each kind.
 * switch_ports.h and the cores' headers are the logic. */
#pragma once

#include "blocks/circuit_controller.h"
#include "blocks/network.h"
#include "blocks/switch_config.h"

struct switch_port {
    /* The input */
    uint32_t packet; /* at the front, once seen */
    uint16_t fill;
    uint16_t popped; /* flits of that packet */
    uint16_t length; /* or 0 while that is open */
    uint16_t wanted;
    /* The output */
    uint16_t credits;
    bool locked;      /* it has sent a head and not yet the tail */
    uint32_t leaving; /* the packet last sent on */
};

/* What a bus has seen of one master while measuring. */
struct bus_master {
    uint64_t flits, packets, held, waited, retries;
    uint64_t front_since, won_at;
};

struct bus {
    struct arbiter arbiter;
    uint32_t elapsed, beat; /* cycles since the grant, up to the data; beats of the flit */
    uint32_t owner;
    uint64_t *requests, *backing_off, *claiming; /* masters */
    uint64_t *claimed;                           /* targets */
    struct bus_master *masters;
};

struct crossbar {
    struct arbiter *arbiters;      /* [output] */
    uint64_t *requests;            /* [output][word] */
    uint64_t *requested, *granted; /* outputs */
    struct arbiter token;          /* among multicast heads */
    uint64_t *multicast_heads;
    uint16_t *agreed;     /* [input]: the outputs that can take its multicast flit */
    uint16_t *group_bits; /* the groups as the Verilog takes them */
};

struct islip {
    uint32_t ports, words;
    uint64_t *requests;         /* [output][word] */
    uint64_t *inputs, *outputs; /* those that may be matched; a match removes both */
    uint16_t *pointers[2];      /* of the inputs, then of the outputs */
    uint16_t *match, *granted;  /* [input]: its output; and a list of inputs */
};

struct output_queue {
    struct packet_queue packets;
    uint16_t fill, popped;
};

struct voq_crossbar {
    struct islip islip;
    struct output_queue *queues; /* [input][output] */
    uint64_t *sending;           /* inputs in mid-packet, to islip.match */
    uint32_t *packets;           /* [input]: that packet */
    uint64_t *moving;
};

/* A stage's wires lie in planes of `stride` elements, one plane for each port. */
struct delta_stage {
    uint32_t stride;
    uint32_t shift;    /* of its digit in a tag */
    bool interleaved;  /* see element_gather */
    uint32_t *sources; /* [a][stride]: a place in the wires before */
    uint32_t *entries; /* [place in the wires before]: port << 16 | element */
    int32_t *pointers; /* [b][stride] */
};

struct delta {
    struct delta_stage *stages;
    int32_t *wires[2], *ports;
    uint32_t idle_place; /* in either array of wires, always zero */
    uint16_t *tags;      /* [output]: its digits, each in a bit field */
    uint16_t *exits;     /* [output]: its place in the last wires */
    uint64_t *losers, *discarding;
    uint32_t favoured; /* input */
};

struct circuit {
    struct circuit_controller controller;
    uint16_t *live;    /* the settings in force */
    uint16_t *offered; /* those on the configuration port */
    bool load, automatic;
    uint64_t load_cycle; /* the last in which `load` was high */
    uint16_t *line;      /* inputs with a waiting head, the oldest first */
    uint32_t line_length;
    bool *started;     /* [input]: the packet that it last lined up with */
    uint16_t *reaches; /* [input], under `live` */
    bool *disturbed;   /* [input]: the load would change its path */
    bool *served;      /* [input]: its circuit has carried a packet */
};

struct switch_instance {
    uint32_t first_lane, ports, words;
    uint32_t work; /* flits and unfinished business; while zero, a step changes nothing */
    uint64_t *holding, *seen;
    union {
        struct bus *bus;
        struct crossbar *crossbar;
        struct voq_crossbar *voq;
        struct delta *delta;
        struct circuit *circuit;
    };
};

struct switches {
    struct network *network;
    struct switch_config config;
    struct switch_instance *each;
    uint32_t count, most_ports;
    uint32_t first_lane, lanes;
    struct switch_port *ports; /* [lane], from first_lane */
    uint32_t *owners;          /* [lane]: the instance */
    uint16_t *new_heads;
    bool measuring;
    uint64_t flit_hops, crossings, rearranged, dropped;
};

/* Allocates and resets the state of `each`, whose lanes and ports are set. */
void switches_reset(struct switches *switches, struct arena *arena);
void islip_reset(struct islip *islip, uint32_t ports, struct arena *arena);
/* Puts settings on a circuit switch's configuration port. */
void circuit_offer(struct circuit *circuit, const uint16_t *settings);
/* Works out `reaches` and `disturbed`. */
void circuit_trace(struct circuit *circuit);
