/* Builds each distinct node with Verilator into a shared object, and caches it by content. */
#pragma once

#include "base/file.h"

/* The files of rtl/ and those that wrap them, built into the program; the last has no name. */
extern const struct file rtl_sources[], wrapper_sources[];

struct node_design {
    const char *parameters; /* Verilator's -G options, each ended by a space */
    const char *library;    /* set by build_designs */
};

struct build_options {
    const char *rtl_folder; /* NULL for the Verilog that is built in */
    uint32_t jobs;
    void (*on_build)(uint32_t designs); /* before any that is not cached; may be NULL */
};

bool build_designs(struct node_design *designs, uint32_t count, struct build_options options,
                   struct arena *arena, flitloom_error *error);
