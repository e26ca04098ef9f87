#include "lockstep/rtl_fabric.h"

#include "base/error.h"
#include "lockstep/node.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DESIGNS = 1025, MAX_NODES = 1 << 17, INJECT = 1, EJECT = 2 };

struct library {
    const struct node_functions *functions;
    void *handle, *context;
    uint32_t example; /* a node of this design */
};

struct node {
    struct node_pins pins;
    const struct library *library;
    uint32_t first_port, ports;
};

/* Where a port's inputs come from. */
struct feed {
    flitloom_wire *in;
    const flitloom_wire *flit, *credit;
};

struct rtl_fabric {
    struct arena arena;
    flitloom_summary summary;
    uint32_t node_count, design_count;
    size_t wire_bytes;
    struct node_design designs[MAX_DESIGNS];
    struct library libraries[MAX_DESIGNS];
    struct node *nodes;
    struct feed *feeds; /* [port] */
    const flitloom_wire *idle;
    char *wires;
};

static const char *node_parameters(struct rtl_fabric *rtl, const flitloom_fabric *fabric,
                                   uint32_t node, uint32_t most_latency)
{
    const char *text = arena_format(&rtl->arena, "-GENDPOINT=%d -GMOST_LATENCY=%u ",
                                    node >= rtl->summary.switches, most_latency);
    flitloom_parameter parameter;
    for (size_t at = 0; text && flitloom_verilog_parameter(fabric, node, at, &parameter); at++)
        text = arena_format(&rtl->arena, "%s-G%s=%s ", text, parameter.name, parameter.value);
    return text;
}

static uint32_t latency_in(const flitloom_fabric *fabric, flitloom_port port)
{
    return port.upstream == FLITLOOM_NONE ? 1 : flitloom_fabric_port(fabric, port.upstream).latency;
}

/* Nodes differ in design only by their kind and their count of ports. */
static void list_designs(struct rtl_fabric *rtl, const flitloom_fabric *fabric)
{

    uint32_t most_latency[2] = {1, 1};
    for (uint32_t at = 0; at < rtl->summary.ports; at++) {
        flitloom_port port = flitloom_fabric_port(fabric, at);
        uint32_t *most = &most_latency[port.node >= rtl->summary.switches];
        *most = max_u32(*most, max_u32(port.latency, latency_in(fabric, port)));
    }
    for (uint32_t index = 0, first_port = 0; index < rtl->node_count; index++) {
        bool endpoint = index >= rtl->summary.switches;
        uint32_t ports = flitloom_fabric_node_ports(fabric, index);
        struct library *library = rtl->libraries;
        while (library < rtl->libraries + rtl->design_count &&
               (rtl->nodes[library->example].ports != ports ||
                strcmp(flitloom_fabric_node_kind(fabric, library->example),
                       flitloom_fabric_node_kind(fabric, index)) != 0))
            library++;
        if (library == rtl->libraries + rtl->design_count) {
            library->example = index;
            /* Rounded up, so that more fabrics share a build. */
            rtl->designs[rtl->design_count++].parameters =
                node_parameters(rtl, fabric, index, 1U << bits_for(most_latency[endpoint]));
        }
        rtl->nodes[index] =
            (struct node){.library = library, .first_port = first_port, .ports = ports};
        first_port += ports;
    }
}

static bool load_libraries(struct rtl_fabric *rtl, flitloom_error *error)
{
    for (uint32_t at = 0; at < rtl->design_count; at++) {
        struct library *library = &rtl->libraries[at];
        library->handle = dlopen(rtl->designs[at].library, RTLD_NOW | RTLD_LOCAL);
        library->functions = library->handle ? dlsym(library->handle, NODE_FUNCTIONS) : NULL;
        if (!library->functions)
            return fail(error, FLITLOOM_IO, "%s; delete that file, and it is built anew",
                        dlerror());
        library->context = library->functions->context_open();
        if (!library->context)
            return fail_memory(error);
    }
    return true;
}

static bool instantiate(struct rtl_fabric *rtl, const flitloom_fabric *fabric, uint32_t index)
{
    struct node *node = &rtl->nodes[index];
    if (!node->library->functions->open(node->library->context, &node->pins))
        return false;
    const uint16_t *routes = NULL;
    uint32_t route_count = flitloom_verilog_routes(fabric, index, &routes);
    if (route_count)
        memcpy(node->pins.routes, routes, route_count * sizeof *routes);
    *node->pins.load = 0;
    *node->pins.position = flitloom_verilog_position(fabric, index);
    for (size_t at = 0; at < node->ports; at++) {
        flitloom_port port = flitloom_fabric_port(fabric, node->first_port + (uint32_t)at);
        node->pins.latencies[2 * at] = (uint16_t)max_u32(1, port.latency);
        node->pins.latencies[2 * at + 1] = (uint16_t)latency_in(fabric, port);
    }
    memset(node->pins.in, 0,
           (index < rtl->summary.switches ? node->ports : EJECT + 1) * rtl->wire_bytes);
    return true;
}

static const flitloom_wire *far_end(const struct rtl_fabric *rtl, const flitloom_fabric *fabric,
                                    uint32_t number)
{
    if (number == FLITLOOM_NONE)
        return rtl->idle;
    flitloom_port port = flitloom_fabric_port(fabric, number);
    return (const flitloom_wire *)(rtl->nodes[port.node].pins.far + port.index * rtl->wire_bytes);
}

static const char *set_clock(const struct node *node, uint8_t level)
{
    *node->pins.clk = level;
    return node->library->functions->eval(node->pins.model);
}

bool rtl_fabric_reset(struct rtl_fabric *rtl, flitloom_error *error)
{
    for (const struct node *node = rtl->nodes; node < rtl->nodes + rtl->node_count; node++) {
        *node->pins.rst = 1;
        const char *stopped = set_clock(node, 0) ?: set_clock(node, 1);
        if (stopped)
            return fail(error, FLITLOOM_INVALID, "the Verilog stopped during reset: %s", stopped);
        *node->pins.rst = 0;
    }
    return true;
}

static bool assemble(struct rtl_fabric *rtl, const flitloom_fabric *fabric, flitloom_error *error)
{
    for (uint32_t index = 0; index < rtl->node_count; index++)
        if (!instantiate(rtl, fabric, index))
            return fail_memory(error);
    for (uint32_t at = 0; at < rtl->summary.ports; at++) {
        flitloom_port port = flitloom_fabric_port(fabric, at);
        rtl->feeds[at] = (struct feed){
            (flitloom_wire *)(rtl->nodes[port.node].pins.in + port.index * rtl->wire_bytes),
            far_end(rtl, fabric, port.upstream), far_end(rtl, fabric, port.downstream)};
    }
    return rtl_fabric_reset(rtl, error);
}

static bool prepare(struct rtl_fabric *rtl, const flitloom_fabric *fabric,
                    struct build_options options, flitloom_error *error)
{
    rtl->summary = flitloom_fabric_summary(fabric);
    uint32_t nodes = rtl->summary.switches + rtl->summary.endpoints;
    if (nodes > MAX_NODES)
        return fail(error, FLITLOOM_INVALID,
                    "check simulates at most %d switches and endpoints, not %u", MAX_NODES, nodes);
    rtl->wire_bytes = flitloom_wire_bytes(fabric);
    rtl->wires = arena_alloc(&rtl->arena, flitloom_wire_count(fabric), rtl->wire_bytes);
    rtl->idle = arena_alloc(&rtl->arena, 1, rtl->wire_bytes);
    ARENA_NEW(&rtl->arena, rtl->feeds, rtl->summary.ports);
    if (ARENA_NEW(&rtl->arena, rtl->nodes, nodes)) {
        rtl->node_count = nodes;
        list_designs(rtl, fabric);
    }
    if (rtl->arena.failed)
        return fail_memory(error);
    return build_designs(rtl->designs, rtl->design_count, options, &rtl->arena, error) &&
           load_libraries(rtl, error) && assemble(rtl, fabric, error);
}

struct rtl_fabric *rtl_fabric_open(const flitloom_fabric *fabric, struct build_options options,
                                   flitloom_error *error)
{
    struct rtl_fabric *rtl = calloc(1, sizeof *rtl);
    if (rtl ? prepare(rtl, fabric, options, error) : fail_memory(error))
        return rtl;
    rtl_fabric_close(rtl);
    return NULL;
}

void rtl_fabric_close(struct rtl_fabric *rtl)
{
    if (!rtl)
        return;
    for (const struct node *node = rtl->nodes; node < rtl->nodes + rtl->node_count; node++)
        if (node->pins.model)
            node->library->functions->close(node->pins.model);
    /* The libraries stay loaded: Verilator's runtime has destructors that run at thread exit. */
    for (const struct library *library = rtl->libraries;
         library < rtl->libraries + rtl->design_count; library++)
        if (library->functions)
            library->functions->context_close(library->context);
    arena_free(&rtl->arena);
    free(rtl);
}

/* Every link ends in a register, so all can be carried over before any node is evaluated. */
static void carry_links(struct rtl_fabric *rtl)
{
    for (const struct feed *feed = rtl->feeds; feed < rtl->feeds + rtl->summary.ports; feed++) {
        if (feed->flit->valid | feed->in->valid)
            memcpy(feed->in, feed->flit, rtl->wire_bytes);
        feed->in->credit = feed->credit->credit;
        feed->in->credit_vc = feed->credit->credit_vc;
    }
}

const char *rtl_fabric_step(struct rtl_fabric *rtl, const flitloom_sim *sim)
{
    const void *stimulus = flitloom_sim_wires(sim);
    size_t bytes = rtl->wire_bytes;
    size_t side_bytes = rtl->summary.endpoints * bytes;
    const char *stopped = NULL;
    carry_links(rtl);
    for (uint32_t index = 0; index < rtl->node_count && !stopped; index++) {
        const struct node *node = &rtl->nodes[index];
        bool endpoint = index >= rtl->summary.switches;
        size_t at = node->first_port * bytes;
        if (endpoint) {
            const flitloom_wire *eject =
                (const flitloom_wire *)((const char *)stimulus + at + EJECT * side_bytes);
            memcpy(node->pins.in + INJECT * bytes,
                   (const char *)stimulus + at + INJECT * side_bytes, bytes);
            ((flitloom_wire *)(node->pins.in + EJECT * bytes))->credit = eject->credit;
        } else {
            const uint16_t *settings = NULL;
            uint32_t count = flitloom_sim_settings(sim, index, &settings);
            if (count)
                memcpy(node->pins.settings, settings, count * sizeof *settings);
            *node->pins.load = count > 0;
        }
        stopped = set_clock(node, 0);
        memcpy(rtl->wires + at, node->pins.near, node->ports * bytes);
        for (size_t side = INJECT; endpoint && side <= EJECT; side++)
            memcpy(rtl->wires + at + side * side_bytes, node->pins.near + side * bytes, bytes);
        stopped = stopped ?: set_clock(node, 1);
    }
    return stopped;
}

const void *rtl_fabric_wires(const struct rtl_fabric *rtl)
{
    return rtl->wires;
}
