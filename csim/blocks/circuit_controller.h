/* Connects and releases circuits in a Clos or Benes network, and keeps the settings that carry
 * them. It has no Verilog twin: hardware is given the settings. */
#pragma once

#include "base/arena.h"
#include "blocks/circuit_wiring.h"

enum { NO_CIRCUIT = UINT16_MAX };

struct circuit_controller {
    struct circuit_shape shape;
    uint16_t *output_of, *input_of; /* NO_CIRCUIT where free */
    uint16_t *settings;             /* always match the circuits; unused multiplexers are 0 */
    uint16_t *moved; /* the inputs, each once, of circuits whose paths the last connect changed */
    uint32_t moved_count;

    /* Private. A circuit goes by the number of its input. */
    uint32_t tiers;      /* the choices that make a route */
    uint32_t middles;    /* the options of each choice */
    uint32_t side_links; /* the links between one side of a tier and its middles */
    uint16_t *holders;   /* by tier, side, outer switch and middle: the circuit on that link */
    uint16_t *route;     /* Clos: the middle switch. Benes: the half taken, a bit for each tier */
    uint16_t *old_route; /* while rearranging, for circuits in `moved`; otherwise NO_CIRCUIT */
    uint8_t *tiers_held; /* counted from the outermost */
    uint16_t *chains[2]; /* by the side on which they start */
};

/* Up to 4,096 ports, and n, m and r from 1 to 512. The arena remembers a failure. */
void controller_open(struct circuit_controller *controller, struct circuit_shape shape,
                     struct arena *arena);

/* Both ports must be free. Takes a free path if there is any, and otherwise moves other circuits.
 * False, with no circuit or setting changed and none moved, only where m < n leaves no way. */
bool controller_connect(struct circuit_controller *controller, uint32_t input, uint32_t output);

/* No effect on a free input. */
void controller_release(struct circuit_controller *controller, uint32_t input);
