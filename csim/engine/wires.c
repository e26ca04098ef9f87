/* The names and layout of a fabric's wires. */
#include "engine/fabric.h"

#include <stdio.h>

uint32_t flitloom_wire_count(const flitloom_fabric *fabric)
{
    return graph_ports(&fabric->graph) + 2 * fabric->graph.endpoints;
}

size_t flitloom_wire_bytes(const flitloom_fabric *fabric)
{
    return sizeof(flitloom_wire) + fabric_data_words(fabric) * sizeof(uint32_t);
}

void flitloom_wire_name(const flitloom_fabric *fabric, uint32_t wire, char *name, size_t size)
{
    static const char *const sides[] = {"port", "inject", "eject"};
    const struct graph *graph = &fabric->graph;
    uint32_t past = wire - graph->switch_ports;
    if (wire < graph->switch_ports)
        snprintf(name, size, "switch%u.port%u", graph->owner[wire], graph_port_index(graph, wire));
    else
        snprintf(name, size, "endpoint%u.%s", past % graph->endpoints,
                 sides[past / graph->endpoints]);
}

#define FIELD(member, width)                                                                       \
    {                                                                                              \
#member, offsetof(flitloom_wire, member), sizeof((flitloom_wire){0}.member), width         \
    }

bool flitloom_wire_field(const flitloom_fabric *fabric, size_t index, flitloom_field *field)
{
    const struct route_config *route = &fabric->routing.config;
    uint32_t vc_bits = bits_for(fabric->router.vcs);
    const flitloom_field fields[] = {
        FIELD(valid, 1),
        FIELD(vc, vc_bits),
        FIELD(head, 1),
        FIELD(tail, 1),
        FIELD(source, bits_for(fabric->graph.endpoints)),
        FIELD(sequence, 32),
        FIELD(address, digits_width(&route->address)),
        FIELD(choice, digits_width(&route->choice)),
        FIELD(length, fabric_length_bits(fabric)),
        {"data", sizeof(flitloom_wire), 4 * fabric_data_words(fabric), fabric->router.data_bits},
        FIELD(credit, 1),
        FIELD(credit_vc, vc_bits),
        FIELD(dropped, fabric->graph.switch_config.rejects),
    };
    if (index >= COUNT_OF(fields))
        return false;
    *field = fields[index];
    return true;
}
