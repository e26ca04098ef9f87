/* Plays vectors through one module of rtl/ under Icarus Verilog, and compares its outputs. */
#pragma once

#include "support.h"

struct vector_port {
    const char *name;
    uint32_t bits;
};

/* The module must also have clk_i and rst_i. Each list ends with a port without a name. */
struct vector_module {
    const char *name;
    const char *parameters; /* as in Verilog: ".INPUTS(4), .POLICY(1)" */
    const struct vector_port *inputs, *outputs;
};

/* Nothing that `module` points to need outlast the call. The module is reset before the first
 * vector. One stream may be open at a time. */
struct vectors *vectors_open(const struct vector_module *module);

/* One cycle: the outputs are compared before the clock edge at which `reset` and `inputs` act.
 * Each array has (bits + 63) / 64 words for each port in turn, lowest word first. With `outputs`
 * NULL nothing is compared; `ignored`, unless NULL, marks the output bits that may be anything. */
void vectors_add(struct vectors *vectors, bool reset, const uint64_t *inputs,
                 const uint64_t *outputs, const uint64_t *ignored);

/* Runs and frees the stream. Returns the first difference or Icarus's complaint, else NULL. */
const char *vectors_difference(struct vectors *vectors);
/* The same, but a difference fails the test. */
void vectors_check(struct vectors *vectors);
