/* Works out the wires of a cycle from what the engine has just put on the links.
 *
 * The engine only counts flits. The probe numbers them within their packets, and fills in the
 * header and the data, so nobody pays for those who does not look. */
#include "engine/sim.h"

#include <string.h>

/* A flit in a router's switch stages, which reaches the port some cycles after its grant. */
struct staged_flit {
    uint32_t packet;
    uint16_t index;
    uint8_t code;
};

struct probe {
    bool all_wires; /* else only the flits that sinks hand over */
    char *wires;
    size_t wire_bytes;
    uint16_t *sent;             /* [port][vc]: flits of the packet under way */
    uint16_t *handed;           /* [endpoint][vc] */
    struct staged_flit *stages; /* [switch_delay][switch port], a ring */
    uint32_t stage;
};

void probe_open(flitloom_sim *sim, bool all_wires)
{
    const flitloom_fabric *fabric = sim->fabric;
    struct probe *probe = ARENA_NEW(&sim->arena, sim->probe, 1);
    if (!probe)
        return;
    probe->all_wires = all_wires;
    probe->wire_bytes = flitloom_wire_bytes(fabric);
    probe->wires = arena_alloc(&sim->arena, flitloom_wire_count(fabric), probe->wire_bytes);
    ARENA_NEW(&sim->arena, probe->handed, (size_t)fabric->graph.endpoints * fabric->router.vcs);
    if (all_wires) {
        ARENA_NEW(&sim->arena, probe->sent,
                  (size_t)graph_ports(&fabric->graph) * fabric->router.vcs);
        ARENA_NEW(&sim->arena, probe->stages,
                  (size_t)fabric->graph.switch_ports * fabric->router.switch_delay);
    }
}

static flitloom_wire *wire_at(const struct probe *probe, uint32_t wire)
{
    return (flitloom_wire *)(probe->wires + wire * probe->wire_bytes);
}

static flitloom_wire *cleared_wire(const struct probe *probe, uint32_t index)
{
    flitloom_wire *wire = wire_at(probe, index);
    if (wire->valid | wire->credit)
        memset(wire, 0, probe->wire_bytes);
    return wire;
}

static uint16_t count_flit(uint16_t *counts, uint32_t code)
{
    uint16_t index = counts[code_vc(code)];
    counts[code_vc(code)] = code & CODE_TAIL ? 0 : (uint16_t)(index + 1);
    return index;
}

static void show_flit(const flitloom_sim *sim, flitloom_wire *wire, const struct packet *packet,
                      uint32_t index, uint32_t code)
{
    const flitloom_fabric *fabric = sim->fabric;
    wire->valid = 1;
    wire->head = index == 0;
    wire->tail = (code & CODE_TAIL) != 0;
    wire->vc = (uint8_t)code_vc(code);
    wire->address = packet->address;
    wire->choice = packet->choice;
    wire->length = fabric_length_bits(fabric) ? packet->flits : 0;
    wire->source = packet->source;
    wire->sequence = packet->sequence;
    uint32_t *data = (uint32_t *)(wire + 1);
    uint32_t words = fabric_data_words(fabric);
    if (sim->host)
        memcpy(data, host_flit_data(sim, (uint32_t)(packet - sim->network.packets), index),
               words * sizeof *data);
    else
        for (uint32_t word = 0; word < words; word++)
            data[word] = traffic_data(packet->source, packet->sequence, index, word);
    data[words - 1] &= low_mask(fabric->router.data_bits - 32 * (words - 1));
}

static uint32_t flit_code(const flitloom_sim *sim, uint32_t port, uint32_t lane)
{
    bool wired = sim->fabric->graph.downstream[port] != NO_PORT;
    return wired ? delay_line_flits(&sim->network.links)[sim->network.targets[lane].flit] : 0;
}

static uint32_t credit_code(const flitloom_sim *sim, uint32_t port, uint32_t lane)
{
    bool wired = sim->fabric->graph.upstream[port] != NO_PORT;
    return wired ? delay_line_flits(&sim->network.links)[sim->network.targets[lane].credit] : 0;
}

static void show_credit(flitloom_wire *wire, uint32_t code)
{
    wire->credit = code != 0;
    wire->credit_vc = code ? (uint8_t)code_vc(code) : 0;
}

static uint32_t packet_leaving(const flitloom_sim *sim, uint32_t lane, uint32_t vc)
{
    if (lane >= sim->switches.first_lane)
        return sim->switches.ports[lane - sim->switches.first_lane].leaving;
    struct output_view output = routers_view_output(&sim->routers, lane, vc);
    return sim->routers.worms[(size_t)output.in_lane * sim->network.config.vcs + output.in_vc]
        .packet;
}

static void sample_switches(flitloom_sim *sim)
{
    struct probe *probe = sim->probe;
    uint32_t ports = sim->fabric->graph.switch_ports;
    size_t vcs = sim->network.config.vcs;
    struct staged_flit *entering = probe->stages + (size_t)probe->stage * ports;
    probe->stage = (probe->stage + 1) % sim->network.config.switch_delay;
    const struct staged_flit *leaving = probe->stages + (size_t)probe->stage * ports;
    for (uint32_t port = 0; port < ports; port++) {
        uint32_t lane = lane_of_port(sim, port);
        uint32_t code = flit_code(sim, port, lane);
        entering[port].code = (uint8_t)code;
        if (code) {
            entering[port].packet = packet_leaving(sim, lane, code_vc(code));
            entering[port].index = count_flit(probe->sent + port * vcs, code);
        }
        flitloom_wire *wire = cleared_wire(probe, port);
        if (leaving[port].code)
            show_flit(sim, wire, &sim->network.packets[leaving[port].packet], leaving[port].index,
                      leaving[port].code);
        uint32_t credit = credit_code(sim, port, lane);
        show_credit(wire, credit);
        wire->dropped = lane >= sim->switches.first_lane && credit & CODE_TAIL;
    }
}

/* The flit that a source was offered and could not send, if any. */
static void show_refused_offer(const flitloom_sim *sim, uint32_t index, const uint16_t *sent,
                               flitloom_wire *offer)
{
    const struct source *source = &sim->endpoints.sources[index];
    const struct traffic_stream *stream = &sim->endpoints.streams[index];
    const struct endpoint_group *group = group_of(sim, index);
    const struct packet *packet = &sim->network.packets[source->packet];
    bool sending = group->sending & group_bit(index);
    uint32_t left = source->left;
    struct packet undrawn;
    if (group->paused & group_bit(index) || (!sending && stream->due > sim->cycle))
        return;
    if (!sending && !sim->host) {
        describe_packet(&undrawn, sim, index, traffic_peek(&sim->traffic, stream, index));
        packet = &undrawn;
        left = undrawn.flits;
    }
    show_flit(sim, offer, packet, sending ? sent[code_vc(source->code)] : 0,
              1 | (left == 1 ? CODE_TAIL : 0));
}

static void sample_source(flitloom_sim *sim, uint32_t index)
{
    struct probe *probe = sim->probe;
    const struct graph *graph = &sim->fabric->graph;
    uint32_t port = graph->switch_ports + index;
    uint32_t lane = sim->endpoints.first_lane + index;
    uint16_t *sent = probe->sent + (size_t)port * sim->network.config.vcs;
    flitloom_wire *wire = cleared_wire(probe, port);
    flitloom_wire *offer = cleared_wire(probe, port + graph->endpoints);
    uint32_t code = flit_code(sim, port, lane);
    if (code) {
        code |= sim->endpoints.sources[index].left ? 0 : CODE_TAIL;
        show_flit(sim, wire, &sim->network.packets[sim->endpoints.sources[index].packet],
                  count_flit(sent, code), code);
        memcpy(offer, wire, probe->wire_bytes);
        offer->vc = 0;
        offer->credit = 1;
    } else {
        show_refused_offer(sim, index, sent, offer);
    }
    show_credit(wire, credit_code(sim, port, lane));
}

static uint32_t eject_wire(const flitloom_sim *sim, uint32_t endpoint)
{
    return graph_ports(&sim->fabric->graph) + sim->endpoints.count + endpoint;
}

/* A sink returns a credit, with the tail mark, for each flit that it hands over. */
static void sample_sink(flitloom_sim *sim, uint32_t index)
{
    size_t vcs = sim->network.config.vcs;
    uint32_t lane = sim->endpoints.first_lane + index;
    uint32_t code = credit_code(sim, sim->fabric->graph.switch_ports + index, lane);
    flitloom_wire *wire = cleared_wire(sim->probe, eject_wire(sim, index));
    wire->credit = !(group_of(sim, index)->stalled & group_bit(index));
    if (!code)
        return;
    uint32_t packet = code & CODE_TAIL ? sim->endpoints.delivered[index]
                                       : sim->network.queues[lane * vcs + code_vc(code)].first;
    show_flit(sim, wire, &sim->network.packets[packet],
              count_flit(sim->probe->handed + index * vcs, code), code);
}

void probe_sample(flitloom_sim *sim)
{
    if (sim->probe->all_wires)
        sample_switches(sim);
    for (uint32_t endpoint = 0; endpoint < sim->endpoints.count; endpoint++) {
        if (sim->probe->all_wires)
            sample_source(sim, endpoint);
        sample_sink(sim, endpoint);
    }
}

const flitloom_wire *probe_handed_over(const flitloom_sim *sim, uint32_t endpoint)
{
    const flitloom_wire *wire = wire_at(sim->probe, eject_wire(sim, endpoint));
    return wire->valid ? wire : NULL;
}

const void *flitloom_sim_wires(const flitloom_sim *sim)
{
    return sim->probe && sim->probe->all_wires ? sim->probe->wires : NULL;
}
