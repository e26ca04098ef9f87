/* A circuit-switched Clos or Benes network. Twin of flitloom_circuit.sv, and with it the policy
 * that drives the controller from the waiting packets. */
#pragma once

#include "blocks/switch_ports.h"

INLINE bool circuit_wants(const struct switch_view *view, uint32_t input, uint32_t output)
{
    return view->ports[input].fill && view->ports[input].wanted == output;
}

/* A circuit stays until it has carried the packet that it was made for. */
INLINE bool circuit_release_if_idle(const struct switch_view *view, struct circuit *circuit,
                                    uint32_t input)
{
    uint32_t output = circuit->controller.output_of[input];
    if (output == NO_CIRCUIT || view->ports[input].popped ||
        (!circuit->served[input] && circuit_wants(view, input, output)))
        return false;
    controller_release(&circuit->controller, input);
    return true;
}

/* Returns false only for want of a path. Sets `changed` if it changes the settings. */
INLINE bool circuit_serve_head(const struct switch_view *view, struct circuit *circuit,
                               uint32_t input, bool *changed)
{
    struct circuit_controller *controller = &circuit->controller;
    uint32_t output = view->ports[input].wanted;
    uint32_t holder = controller->input_of[output];
    if (holder == input ||
        (holder != NO_CIRCUIT && !circuit_release_if_idle(view, circuit, holder)))
        return true;
    *changed |= holder != NO_CIRCUIT || controller->output_of[input] != NO_CIRCUIT;
    controller_release(controller, input);
    bool connected = controller_connect(controller, input, output);
    /* With too few middle switches, idle circuits have to make way. */
    for (uint32_t other = 0; other < view->instance->ports && !connected; other++)
        if (circuit_release_if_idle(view, circuit, other)) {
            *changed = true;
            connected = controller_connect(controller, input, output);
        }
    circuit->served[input] = false;
    view->all->rearranged += connected ? controller->moved_count : 0;
    *changed |= connected;
    return connected;
}

/* Keeps the heads that have not started, in the order in which they came. */
INLINE void circuit_line_up(const struct switch_view *view, struct circuit *circuit)
{
    uint32_t count = 0;
    for (uint32_t at = 0; at < circuit->line_length; at++) {
        circuit->line[count] = circuit->line[at];
        count += !circuit->started[circuit->line[at]];
    }
    for (uint32_t at = 0; at < view->new_head_count; at++) {
        circuit->line[count++] = view->new_heads[at];
        circuit->started[view->new_heads[at]] = false;
    }
    circuit->line_length = count;
}

/* Serves the oldest head first. One that finds no path holds up the rest, or they could use up
 * the paths for ever. */
INLINE void circuit_control(const struct switch_view *view, struct circuit *circuit)
{
    bool changed = false;
    for (uint32_t at = 0; at < circuit->line_length; at++)
        if (!circuit_serve_head(view, circuit, circuit->line[at], &changed))
            break;
    if (changed) {
        circuit_offer(circuit, circuit->controller.settings);
        view->instance->work++;
    }
}

INLINE void circuit_step(const struct switch_view *view)
{
    struct circuit *circuit = view->instance->circuit;
    circuit_line_up(view, circuit);
    if (circuit->automatic && !circuit->load)
        circuit_control(view, circuit);
    circuit->load_cycle = circuit->load ? view->cycle : circuit->load_cycle;
    bool loads = circuit->load;
    for (uint32_t input = 0; input < view->instance->ports; input++) {
        const struct switch_port *port = &view->ports[input];
        loads &= !(port->popped && circuit->disturbed[input]);
        if (circuit_wants(view, input, circuit->reaches[input]) &&
            view->ports[port->wanted].credits && (port->popped || !circuit->disturbed[input])) {
            circuit->started[input] = true;
            circuit->served[input] |= circuit->controller.output_of[input] == port->wanted;
            switch_send(view, port->wanted, switch_pop(view, input));
        }
    }
    if (!loads)
        return;
    memcpy(circuit->live, circuit->offered,
           switch_setting_count(view->config, 0) * sizeof *circuit->live);
    circuit->load = false;
    circuit_trace(circuit);
    view->instance->work--;
}
