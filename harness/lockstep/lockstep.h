/* Steps the C model and the Verilog together, and compares every wire on every cycle. */
#pragma once

#include "lockstep/rtl_fabric.h"
#include "lockstep/scoreboard.h"

/* The first place where the two part. Values are in hexadecimal, or words for a broken rule. */
struct mismatch {
    uint64_t cycle;
    char signal[64];
    char model[1040], rtl[1040];
};

struct lockstep {
    const flitloom_fabric *fabric;
    unsigned flags;
    flitloom_sim *sim;
    struct rtl_fabric *rtl;
    struct scoreboard *scoreboard; /* watches the Verilog */
    double rtl_seconds;
    bool mismatched;
    struct mismatch first;
};

/* `flags` are those of flitloom_sim_open. Close it even after a failure. */
bool lockstep_open(struct lockstep *lockstep, const flitloom_fabric *fabric, unsigned flags,
                   struct build_options options, flitloom_error *error);
/* Resets the Verilog as it stands, and starts a new simulation beside it. */
bool lockstep_reset(struct lockstep *lockstep, flitloom_error *error);
void lockstep_close(struct lockstep *lockstep);

bool lockstep_running(const struct lockstep *lockstep);
/* One cycle. A mismatch is a result, not an error. */
bool lockstep_step(struct lockstep *lockstep, flitloom_error *error);
