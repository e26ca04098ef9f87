/* The configuration port of a circuit switch, and the paths that its settings make. */
#include "blocks/switch.h"

#include <string.h>

void circuit_trace(struct circuit *circuit)
{
    const struct circuit_shape *shape = &circuit->controller.shape;
    uint32_t ports = circuit_ports(shape);
    memset(circuit->reaches, 0xff, ports * sizeof *circuit->reaches);
    memset(circuit->disturbed, 0, ports * sizeof *circuit->disturbed);
    for (uint32_t output = 0; output < ports; output++) {
        uint32_t wire = output;
        uint32_t stage = circuit_stages(shape);
        bool disturbed = false;
        for (; stage; stage--) {
            uint32_t at = circuit_first(shape, stage - 1) + wire;
            if (!circuit->live[at])
                break;
            disturbed |= circuit->offered[at] != circuit->live[at];
            wire = circuit_source(shape, stage - 1, wire, circuit->live[at] - 1U);
        }
        if (stage == 0) {
            circuit->reaches[wire] = (uint16_t)output;
            circuit->disturbed[wire] = disturbed;
        }
    }
}

void circuit_offer(struct circuit *circuit, const uint16_t *settings)
{
    const struct circuit_shape *shape = &circuit->controller.shape;
    memcpy(circuit->offered, settings,
           circuit_first(shape, circuit_stages(shape)) * sizeof *settings);
    circuit->load = true;
    circuit_trace(circuit);
}
