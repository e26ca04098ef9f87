/* The circuit controller for callers: its circuits, its settings as a file, and their way into a
 * simulation. */
#include "base/draft.h"
#include "base/error.h"
#include "engine/sim.h"

#include <stdlib.h>

struct flitloom_circuits {
    struct arena arena;
    const flitloom_fabric *fabric;
    struct circuit_controller controller;
};

flitloom_circuits *flitloom_circuits_open(const flitloom_fabric *fabric, flitloom_error *error)
{
    if (fabric->graph.switch_config.kind != KIND_CIRCUIT || fabric->graph.switches != 1) {
        fail(error, FLITLOOM_INVALID,
             "only a clos or benes fabric with topology.switching=circuit has circuits");
        return NULL;
    }
    flitloom_circuits *circuits = calloc(1, sizeof *circuits);
    if (circuits) {
        circuits->fabric = fabric;
        controller_open(&circuits->controller, fabric->graph.switch_config.circuit,
                        &circuits->arena);
    }
    if (circuits && !circuits->arena.failed)
        return circuits;
    flitloom_circuits_close(circuits);
    fail_memory(error);
    return NULL;
}

void flitloom_circuits_close(flitloom_circuits *circuits)
{
    if (circuits)
        arena_free(&circuits->arena);
    free(circuits);
}

bool flitloom_circuits_connect(flitloom_circuits *circuits, uint32_t input, uint32_t output,
                               flitloom_error *error)
{
    struct circuit_controller *controller = &circuits->controller;
    uint32_t ports = circuits->fabric->graph.endpoints;
    controller->moved_count = 0;
    if (max_u32(input, output) >= ports)
        return fail(error, FLITLOOM_INVALID, "the ports are 0 to %u; there is no %u", ports - 1,
                    max_u32(input, output));
    if (controller->output_of[input] != NO_CIRCUIT)
        return fail(error, FLITLOOM_INVALID, "input %u is connected to output %u; release it first",
                    input, controller->output_of[input]);
    if (controller->input_of[output] != NO_CIRCUIT)
        return fail(error, FLITLOOM_INVALID,
                    "output %u is connected to input %u; release that first", output,
                    controller->input_of[output]);
    return controller_connect(controller, input, output) ||
           fail(error, FLITLOOM_BLOCKED,
                "%u to %u is blocked: its first or last switch already uses every middle switch (m "
                "= %u)",
                input, output, controller->shape.m);
}

bool flitloom_circuits_release(flitloom_circuits *circuits, uint32_t input, flitloom_error *error)
{
    if (flitloom_circuits_output(circuits, input) == FLITLOOM_NONE)
        return fail(error, FLITLOOM_INVALID, "input %u has no circuit", input);
    controller_release(&circuits->controller, input);
    return true;
}

uint32_t flitloom_circuits_output(const flitloom_circuits *circuits, uint32_t input)
{
    bool connected = input < circuits->fabric->graph.endpoints &&
                     circuits->controller.output_of[input] != NO_CIRCUIT;
    return connected ? circuits->controller.output_of[input] : FLITLOOM_NONE;
}

size_t flitloom_circuits_moved(const flitloom_circuits *circuits, const uint16_t **inputs)
{
    *inputs = circuits->controller.moved;
    return circuits->controller.moved_count;
}

bool flitloom_circuits_write(const flitloom_circuits *circuits, const char *path,
                             flitloom_error *error)
{
    const struct circuit_shape *shape = &circuits->controller.shape;
    struct draft draft;
    bool ok = draft_open(&draft, path, error);
    for (uint32_t stage = 0; stage < circuit_stages(shape) && ok; stage++) {
        fprintf(draft.stream, "// stage %u\n", stage);
        for (uint32_t mux = 0; mux < circuit_width(shape, stage); mux++)
            fprintf(draft.stream, "%04x\n",
                    circuits->controller.settings[circuit_first(shape, stage) + mux]);
    }
    ok = ok && draft_commit(&draft, error);
    draft_close(&draft);
    return ok;
}

bool flitloom_sim_configure(flitloom_sim *sim, const flitloom_circuits *circuits,
                            flitloom_error *error)
{
    if (circuits->fabric != sim->fabric || !sim->host)
        return fail(error, FLITLOOM_INVALID,
                    "circuits configure a hosted simulation of their own fabric");
    struct switch_instance *instance = sim->switches.each;
    instance->work += !instance->circuit->load;
    instance->circuit->automatic = false;
    circuit_offer(instance->circuit, circuits->controller.settings);
    sim->last_busy = sim->cycle;
    return true;
}
