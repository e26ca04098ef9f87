/* The parameters and constant inputs that make the Verilog a given node of a fabric. */
#include "engine/fabric.h"

#include <stdio.h>

/* The nodes that take a parameter. */
enum {
    ROUTERS = 1 << KIND_ROUTER,
    BUSES = 1 << KIND_BUS,
    CROSSBARS = 1 << KIND_CROSSBAR,
    VOQS = 1 << KIND_VOQ_CROSSBAR,
    DELTAS = 1 << KIND_DELTA,
    CIRCUITS = 1 << KIND_CIRCUIT,
    ENDPOINTS = CIRCUITS << 1,
    SWITCHES = ENDPOINTS - 1,
};

struct parameter {
    const char *name;
    unsigned nodes;
    uint32_t value; /* or the count of `fields` */
    const uint32_t *fields;
    uint32_t field_bits;
};

static void format_parameter(flitloom_parameter *text, const struct parameter *parameter)
{
    size_t size = sizeof text->value;
    snprintf(text->name, sizeof text->name, "%s", parameter->name);
    if (!parameter->fields) {
        snprintf(text->value, size, "%u", parameter->value);
        return;
    }
    size_t used =
        (size_t)snprintf(text->value, size, "%u'h", parameter->field_bits * parameter->value);
    for (uint32_t at = parameter->value; at--;)
        used += (size_t)snprintf(text->value + used, size - used, "%0*x",
                                 (int)parameter->field_bits / 4, parameter->fields[at]);
}

#define NUMBER(name, nodes, value)                                                                 \
    {                                                                                              \
        name, nodes, value, NULL, 0                                                                \
    }

bool flitloom_verilog_parameter(const flitloom_fabric *fabric, uint32_t node, size_t index,
                                flitloom_parameter *parameter)
{
    const struct router_config *router = &fabric->router;
    const struct switch_config *other = &fabric->graph.switch_config;
    const struct route_config *route = &fabric->routing.config;
    uint32_t ports = flitloom_fabric_node_ports(fabric, node);
    const uint16_t *entries = NULL;
    uint32_t weights[MAX_PORTS];
    for (uint32_t port = 0; port < MAX_PORTS; port++)
        weights[port] = port < other->arbiter.weight_count ? other->arbiter.weights[port] : 1;
    const struct parameter parameters[] = {
        NUMBER("KIND", SWITCHES & ~ROUTERS, other->kind),
        NUMBER("PORTS", SWITCHES, ports),
        NUMBER("VCS", ROUTERS | ENDPOINTS, router->vcs),
        NUMBER("BUFFER", SWITCHES | ENDPOINTS, router->buffer),
        NUMBER("DATA_BITS", SWITCHES | ENDPOINTS, router->data_bits),
        NUMBER("WAIT_FOR_TAIL_CREDIT", ROUTERS | ENDPOINTS, router->wait_for_tail_credit),
        NUMBER("ADDRESS_BITS", SWITCHES, max_u32(1, digits_width(&route->address))),
        NUMBER("CHOICE_BITS", SWITCHES, digits_width(&route->choice)),
        NUMBER("CHOICE_DIGIT_BITS", SWITCHES, route->choice.shift[1]),
        NUMBER("LENGTH_BITS", ROUTERS, fabric_length_bits(fabric)),
        NUMBER("FLOW_CONTROL", ROUTERS, router->flow_control),
        NUMBER("VC_ALLOCATOR", ROUTERS, router->vc_allocator.kind),
        NUMBER("VC_ITERATIONS", ROUTERS, router->vc_allocator.iterations),
        NUMBER("SWITCH_ALLOCATOR", ROUTERS, router->switch_allocator.kind),
        NUMBER("SWITCH_ITERATIONS", ROUTERS, router->switch_allocator.iterations),
        NUMBER("ROUTING_DELAY", ROUTERS, router->routing_delay),
        NUMBER("VC_ALLOC_DELAY", ROUTERS, router->vc_alloc_delay),
        NUMBER("SWITCH_DELAY", SWITCHES, router->switch_delay),
        NUMBER("CREDIT_DELAY", SWITCHES, router->credit_delay),
        NUMBER("POLICY", SWITCHES, route->unit),
        NUMBER("DIGITS", SWITCHES, route->address.count),
        {"DIGIT_SIZES", SWITCHES, route->address.count, route->address.size, 32},
        NUMBER("CLASSES", ROUTERS, route->classes),
        {"CLASS_VCS", ROUTERS, route->classes, route->class_vcs, 32},
        NUMBER("ROUTES", SWITCHES, max_u32(1, flitloom_verilog_routes(fabric, node, &entries))),
        NUMBER("ARBITER", BUSES | CROSSBARS, other->arbiter.policy),
        NUMBER("SLOT_CYCLES", BUSES | CROSSBARS, other->arbiter.slot_cycles),
        {"WEIGHTS", BUSES | CROSSBARS, ports, weights, 8},
        NUMBER("BUS_WIDTH", BUSES, other->bus_width ?: router->data_bits),
        NUMBER("ARBITRATION", BUSES, other->arbitration_cycles),
        NUMBER("GROUPS", CROSSBARS, other->group_count),
        NUMBER("QUEUE_DEPTH", VOQS, other->queue_depth),
        NUMBER("ITERATIONS", VOQS, other->iterations),
        NUMBER("DELTA_A", DELTAS, other->delta.a),
        NUMBER("DELTA_B", DELTAS, other->delta.b),
        NUMBER("DELTA_STAGES", DELTAS, other->delta.stages),
        NUMBER("WIRING", DELTAS, other->delta.wiring),
        NUMBER("REJECTS", DELTAS, other->rejects),
        NUMBER("CLOS_N", CIRCUITS, other->circuit.n),
        NUMBER("CLOS_M", CIRCUITS, other->circuit.m),
        NUMBER("CLOS_R", CIRCUITS, other->circuit.r),
        NUMBER("BENES_LEVELS", CIRCUITS, other->circuit.levels),
        NUMBER("SETTINGS", CROSSBARS | CIRCUITS, max_u32(1, switch_setting_count(other, ports))),
    };
    unsigned kind =
        node < fabric->graph.switches ? 1U << graph_kind(&fabric->graph, node) : ENDPOINTS;
    for (size_t at = 0; at < COUNT_OF(parameters); at++)
        if (parameters[at].nodes & kind && index-- == 0) {
            format_parameter(parameter, &parameters[at]);
            return true;
        }
    return false;
}

uint32_t flitloom_verilog_position(const flitloom_fabric *fabric, uint32_t node)
{
    return node < fabric->graph.switches ? fabric->routing.position[node] : 0;
}

uint32_t flitloom_verilog_routes(const flitloom_fabric *fabric, uint32_t node,
                                 const uint16_t **entries)
{
    const uint16_t *table = fabric->routing.config.table;
    if (!table || node >= fabric->graph.switches)
        return 0;
    *entries = table + (size_t)node * fabric->graph.switches;
    return fabric->graph.switches;
}
