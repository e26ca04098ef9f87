/* Knows neither model. From the endpoints' pins alone, it checks that each packet comes out once,
 * whole and in order, at the endpoint that it was addressed to. */
#pragma once

#include "flitloom.h"

struct scoreboard;

struct scoreboard_totals {
    uint64_t flits, digest;
    uint64_t undelivered; /* packets, less those that a switch says it has dropped */
};

/* NULL if out of memory. */
struct scoreboard *scoreboard_open(const flitloom_fabric *fabric);
void scoreboard_close(struct scoreboard *scoreboard);

/* Takes in one cycle's wires. False, with the rule that was broken, on the first fault. */
bool scoreboard_observe(struct scoreboard *scoreboard, uint64_t cycle, const void *wires,
                        flitloom_error *fault);
struct scoreboard_totals scoreboard_totals(const struct scoreboard *scoreboard);
