/* flitloom: cycle-accurate switch fabrics. docs/library.md is the guide to this header.
 *
 * The library has no global state, never prints and never exits. A fabric is read-only once
 * open, so simulations on several threads may share one. */
#ifndef FLITLOOM_H
#define FLITLOOM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define FLITLOOM_VERSION "0.1.0"

/* ---- Errors: a call that fails returns false or NULL, and fills its flitloom_error ---- */

typedef enum {
    FLITLOOM_INVALID = 1, /* a bad description or argument */
    FLITLOOM_NO_MEMORY,
    FLITLOOM_IO,
    FLITLOOM_BLOCKED, /* a circuit that the network cannot carry */
} flitloom_code;

typedef struct {
    flitloom_code code;
    char text[1024];
} flitloom_error;

/* ---- The catalogue ---- */

typedef enum {
    FLITLOOM_FABRICS,
    FLITLOOM_TOPOLOGIES,
    FLITLOOM_POLICIES,
    FLITLOOM_PATTERNS,
} flitloom_shelf;

typedef struct {
    char name[32];
    char summary[96];
} flitloom_item;

/* False past the shelf's last item. */
bool flitloom_catalogue_item(flitloom_shelf shelf, size_t index, flitloom_item *item);

/* ---- Fabrics: a description, resolved into a graph, routes and traffic ---- */

typedef struct flitloom_fabric flitloom_fabric;

/* `name` is a shipped fabric or a path. `overrides` is NULL, or a NULL-ended list of key=value. */
flitloom_fabric *flitloom_fabric_open(const char *name, const char *const *overrides,
                                      flitloom_error *error);
/* The same from memory; `name` only labels messages. */
flitloom_fabric *flitloom_fabric_parse(const char *name, const char *text, size_t length,
                                       const char *const *overrides, flitloom_error *error);
void flitloom_fabric_close(flitloom_fabric *fabric);

typedef struct {
    uint32_t endpoints;
    uint32_t senders, receivers; /* the first so many endpoints */
    uint32_t switches;
    uint32_t links; /* switch-to-switch cables */
    uint32_t ports; /* of every switch, then one for each endpoint */
    uint32_t data_bits;
    uint32_t vc_classes;  /* sets of VCs that the routes keep apart */
    uint64_t cycles;      /* warm-up and measurement; emptying the fabric takes a few more */
    uint32_t groups;      /* multicast groups */
    uint32_t stages;      /* 0 unless a network in stages */
    const char *blocking; /* NULL likewise */
    uint64_t crosspoints;
    const char *routing;
    bool shortest_paths;
    bool deadlock_free;
} flitloom_summary;

flitloom_summary flitloom_fabric_summary(const flitloom_fabric *fabric);

/* In switch-to-switch links, between different endpoints. */
typedef struct {
    uint32_t diameter;
    double mean;
} flitloom_distances;

bool flitloom_fabric_distances(const flitloom_fabric *fabric, flitloom_distances *distances,
                               flitloom_error *error);

/* Each setting in force, defaults included; the value is JSON text. False past the last. */
bool flitloom_fabric_setting(const flitloom_fabric *fabric, size_t index, const char **key,
                             const char **value);

#define FLITLOOM_NONE UINT32_MAX

/* A port is an input and an output. Nodes are the switches, then the endpoints. A port, node,
 * endpoint, group or wire that is passed to a call without a flitloom_error must exist. */
typedef struct {
    uint32_t node;
    uint32_t index;      /* among the node's ports */
    uint32_t downstream; /* the port that this one's output feeds, or FLITLOOM_NONE */
    uint32_t upstream;   /* the port that feeds this one's input, or FLITLOOM_NONE */
    uint32_t latency;    /* of the link to `downstream` */
} flitloom_port;

flitloom_port flitloom_fabric_port(const flitloom_fabric *fabric, uint32_t port);
uint32_t flitloom_fabric_node_ports(const flitloom_fabric *fabric, uint32_t node);
/* Such as "router", "bus" or "endpoint". */
const char *flitloom_fabric_node_kind(const flitloom_fabric *fabric, uint32_t node);
/* The endpoints of a multicast group; returns how many. A header's choice is the group plus one. */
uint32_t flitloom_fabric_group(const flitloom_fabric *fabric, uint32_t group,
                               const uint32_t **members);
/* What a header holds to reach the endpoint. */
uint32_t flitloom_fabric_address(const flitloom_fabric *fabric, uint32_t endpoint);

/* ---- What the Verilog of a node needs ---- */

typedef struct {
    char name[32];
    char value[1056]; /* a Verilog literal */
} flitloom_parameter;

/* False past the last. */
bool flitloom_verilog_parameter(const flitloom_fabric *fabric, uint32_t node, size_t index,
                                flitloom_parameter *parameter);
/* The constant on a switch's position_i. */
uint32_t flitloom_verilog_position(const flitloom_fabric *fabric, uint32_t node);
/* The 16-bit entries on a switch's routes_i; returns how many. */
uint32_t flitloom_verilog_routes(const flitloom_fabric *fabric, uint32_t node,
                                 const uint16_t **entries);

/* ---- Simulations ---- */

typedef struct flitloom_sim flitloom_sim;

enum {
    FLITLOOM_PROBED = 1, /* keep every wire's value, for flitloom_sim_wires */
    FLITLOOM_HOSTED = 2, /* the caller supplies the flits, in place of the description's traffic */
};

/* The fabric must outlive the simulation. */
flitloom_sim *flitloom_sim_open(const flitloom_fabric *fabric, unsigned flags,
                                flitloom_error *error);
void flitloom_sim_close(flitloom_sim *sim);

/* Steps `cycles` cycles, or fewer if the run ends. A hosted run ends only by deadlock. */
bool flitloom_sim_advance(flitloom_sim *sim, uint64_t cycles, flitloom_error *error);

typedef enum {
    FLITLOOM_RUNNING,
    FLITLOOM_DONE,
    FLITLOOM_SATURATED,
    FLITLOOM_DEADLOCK,
} flitloom_status;

flitloom_status flitloom_sim_status(const flitloom_sim *sim);
/* The cycles stepped so far, which is the number of the next one. */
uint64_t flitloom_sim_cycle(const flitloom_sim *sim);

typedef struct {
    double offered, accepted; /* flits a cycle for each endpoint */
    uint64_t measured;        /* the packets behind `latency` and `hops` */
    struct {
        double mean;
        uint64_t p50, p99, max;
    } latency;
    double hops;
    uint64_t flit_hops;
    uint64_t element_crossings; /* flits that passed an element of an unbuffered delta network */
    uint64_t rearranged;        /* circuits that were moved for another */
    uint64_t created, delivered, dropped, in_flight;
    uint64_t digest;
    const char *isa; /* the instruction set that stepped the fabric */
} flitloom_results;

flitloom_results flitloom_sim_results(const flitloom_sim *sim);

/* One input of a bus, over the measured cycles. */
typedef struct {
    double share;    /* of the cycles, in which it held the bus */
    double accepted; /* flits a cycle */
    uint64_t packets;
    double wait;      /* mean cycles from the front of its buffer until it won the bus */
    uint64_t retries; /* transfers that a busy target ended */
} flitloom_master;

/* False unless the port is on a bus. */
bool flitloom_sim_master(const flitloom_sim *sim, uint32_t port, flitloom_master *master);

/* The 16-bit entries on a switch's settings_i in the cycle last stepped; returns how many, or 0
 * if load_i was low. */
uint32_t flitloom_sim_settings(const flitloom_sim *sim, uint32_t node, const uint16_t **entries);

/* The digest is the sum of this over all deliveries. */
uint64_t flitloom_digest_term(uint64_t cycle, uint32_t endpoint, uint32_t source,
                              uint32_t sequence);

/* One buffer in a deadlock's cycle, and the packet at its front. It waits for the next one. */
typedef struct {
    uint32_t port, vc;
    uint32_t source, sequence, destination;
} flitloom_wait;

size_t flitloom_sim_deadlock(const flitloom_sim *sim, const flitloom_wait **cycle);

/* ---- Wires ---- */

/* What one port drives in one cycle: a flit on its output, and a credit for its input.
 * (data_bits + 31) / 32 words of data follow it. Whatever is not valid is zero. */
typedef struct {
    uint8_t valid, head, tail, vc;
    uint8_t credit, credit_vc;
    uint8_t dropped; /* the credit is for the tail of a packet that was rejected */
    uint8_t reserved;
    uint32_t address, choice, length; /* what the routers read of the header */
    uint32_t source, sequence;        /* the packet's identity */
} flitloom_wire;

/* One wire for each port. Then one for each endpoint: the flit offered to it, where `credit`
 * means taken. Then one for each endpoint: the flit that it hands over, where `credit` means
 * that its user is ready. */
uint32_t flitloom_wire_count(const flitloom_fabric *fabric);
size_t flitloom_wire_bytes(const flitloom_fabric *fabric);
/* Such as "switch3.port1" or "endpoint5.inject". */
void flitloom_wire_name(const flitloom_fabric *fabric, uint32_t wire, char *name, size_t size);

typedef struct {
    const char *name;
    uint32_t offset, bytes; /* within a wire; little-endian */
    uint32_t bits;          /* 0 where the fabric has no use for the field */
} flitloom_field;

/* False past the last. */
bool flitloom_wire_field(const flitloom_fabric *fabric, size_t index, flitloom_field *field);

/* All wires in the cycle last stepped, or NULL unless FLITLOOM_PROBED. */
const void *flitloom_sim_wires(const flitloom_sim *sim);

/* ---- Hosts: FLITLOOM_HOSTED only ---- */

typedef struct {
    uint32_t destination; /* read on a packet's first flit; `endpoints` + g for multicast group g */
    uint32_t length;      /* likewise: the packet's flits, or 0 to say so only with `tail` */
    bool tail;
    const uint32_t *data; /* (data_bits + 31) / 32 words */
} flitloom_flit;

/* An endpoint holds one offered flit, until a cycle in which the fabric takes it. */
bool flitloom_host_can_offer(const flitloom_sim *sim, uint32_t endpoint);
bool flitloom_host_offer(flitloom_sim *sim, uint32_t endpoint, const flitloom_flit *flit,
                         flitloom_error *error);
/* A stalled endpoint keeps what reaches it in its buffers. */
bool flitloom_host_stall(flitloom_sim *sim, uint32_t endpoint, bool stalled, flitloom_error *error);
/* The flit handed over in the cycle last stepped, or NULL. Packets on different VCs interleave. */
const flitloom_wire *flitloom_host_received(const flitloom_sim *sim, uint32_t endpoint);

/* ---- Circuits: the controller of a Clos or Benes fabric with switching=circuit ---- */

typedef struct flitloom_circuits flitloom_circuits;

flitloom_circuits *flitloom_circuits_open(const flitloom_fabric *fabric, flitloom_error *error);
void flitloom_circuits_close(flitloom_circuits *circuits);
/* Rearranges other circuits if no path is free. A failure changes nothing. */
bool flitloom_circuits_connect(flitloom_circuits *circuits, uint32_t input, uint32_t output,
                               flitloom_error *error);
bool flitloom_circuits_release(flitloom_circuits *circuits, uint32_t input, flitloom_error *error);
/* FLITLOOM_NONE for an input without a circuit. */
uint32_t flitloom_circuits_output(const flitloom_circuits *circuits, uint32_t input);
/* The inputs whose circuits the last connect moved; returns how many. */
size_t flitloom_circuits_moved(const flitloom_circuits *circuits, const uint16_t **inputs);
/* The settings, for $readmemh. */
bool flitloom_circuits_write(const flitloom_circuits *circuits, const char *path,
                             flitloom_error *error);
/* Puts the settings on the configuration port of a hosted simulation, which from then on connects
 * nothing by itself. They take effect between packets. */
bool flitloom_sim_configure(flitloom_sim *sim, const flitloom_circuits *circuits,
                            flitloom_error *error);

/* ---- Waves ---- */

typedef struct flitloom_wave flitloom_wave;

/* A VCD file with every wire under each of the `count` scopes. */
flitloom_wave *flitloom_wave_open(const flitloom_fabric *fabric, const char *path,
                                  const char *const *scopes, size_t count, flitloom_error *error);
/* `wires` has one array of wires for each scope. */
bool flitloom_wave_sample(flitloom_wave *wave, uint64_t cycle, const void *const *wires,
                          flitloom_error *error);
/* Only now does the file replace what was at `path`. Frees the wave, even on failure. */
bool flitloom_wave_close(flitloom_wave *wave, flitloom_error *error);
/* Frees the wave and leaves `path` as it was. */
void flitloom_wave_discard(flitloom_wave *wave);

#ifdef __cplusplus
}
#endif

#endif
