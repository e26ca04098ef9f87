/* The parameters and constant inputs that make the Verilog a given node of a fabric. */
#include "engine/fabric.h"

#include <stdio.h>

/* `count` 32-bit words as one literal, the first lowest. */
static void format_words(flitloom_parameter *parameter, const uint32_t *words, uint32_t count)
{
    size_t size = sizeof parameter->value;
    size_t used = (size_t)snprintf(parameter->value, size, "%u'h", 32 * count);
    while (count--)
        used += (size_t)snprintf(parameter->value + used, size - used, "%08x", words[count]);
}

bool flitloom_verilog_parameter(const flitloom_fabric *fabric, uint32_t node, size_t index,
                                flitloom_parameter *parameter)
{
    const struct router_config *router = &fabric->router;
    const struct route_config *route = &fabric->routing.config;
    const uint16_t *entries = NULL;
    const struct {
        const char *name;
        uint32_t value; /* or the count of `words` */
        bool for_endpoints;
        const uint32_t *words;
    } parameters[] = {
        {"VCS", router->vcs, true, NULL},
        {"BUFFER", router->buffer, true, NULL},
        {"DATA_BITS", router->data_bits, true, NULL},
        {"WAIT_FOR_TAIL_CREDIT", router->wait_for_tail_credit, true, NULL},
        {"PORTS", flitloom_fabric_node_ports(fabric, node), false, NULL},
        {"ADDRESS_BITS", max_u32(1, digits_width(&route->address)), false, NULL},
        {"CHOICE_BITS", digits_width(&route->choice), false, NULL},
        {"LENGTH_BITS", fabric_length_bits(fabric), false, NULL},
        {"FLOW_CONTROL", router->flow_control, false, NULL},
        {"VC_ALLOCATOR", router->vc_allocator.kind, false, NULL},
        {"VC_ITERATIONS", router->vc_allocator.iterations, false, NULL},
        {"SWITCH_ALLOCATOR", router->switch_allocator.kind, false, NULL},
        {"SWITCH_ITERATIONS", router->switch_allocator.iterations, false, NULL},
        {"ROUTING_DELAY", router->routing_delay, false, NULL},
        {"VC_ALLOC_DELAY", router->vc_alloc_delay, false, NULL},
        {"SWITCH_DELAY", router->switch_delay, false, NULL},
        {"CREDIT_DELAY", router->credit_delay, false, NULL},
        {"POLICY", route->unit, false, NULL},
        {"DIGITS", route->address.count, false, NULL},
        {"DIGIT_SIZES", route->address.count, false, route->address.size},
        {"CLASSES", route->classes, false, NULL},
        {"CLASS_VCS", route->classes, false, route->class_vcs},
        {"ROUTES", max_u32(1, flitloom_verilog_routes(fabric, node, &entries)), false, NULL},
    };
    if (index >= COUNT_OF(parameters) ||
        (node >= fabric->graph.switches && !parameters[index].for_endpoints))
        return false;
    snprintf(parameter->name, sizeof parameter->name, "%s", parameters[index].name);
    if (parameters[index].words)
        format_words(parameter, parameters[index].words, parameters[index].value);
    else
        snprintf(parameter->value, sizeof parameter->value, "%u", parameters[index].value);
    return true;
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
