/* What a shared object built from lockstep_node.sv and node.cpp exports. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The pins of one instance. */
struct node_pins {
    void *model;
    uint8_t *clk, *rst, *load;
    uint32_t *position;
    void *routes, *settings;
    uint16_t *latencies;
    char *in;
    const char *near, *far;
};

struct node_functions {
    void *(*context_open)(void); /* NULL if out of memory, as is false below */
    void (*context_close)(void *context);
    bool (*open)(void *context, struct node_pins *pins);
    void (*close)(void *model);
    const char *(*eval)(void *model); /* NULL, or why the Verilog stopped */
};

#define NODE_FUNCTIONS "lockstep_node_functions"
