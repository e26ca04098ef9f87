/* Steps the C model and the Verilog together, and fails the test at the first difference. */
#pragma once

#include "support.h"

/* With the description's traffic, and a reset while packets are under way. The Verilog's digest
 * must be that of a run with nobody looking. */
flitloom_status check(const char *line);

/* With supplied data, tails marked late, sources that pause in mid-packet and sinks that stall.
 * The host checks what it receives against what it sent. */
void check_with_host(const char *line, uint32_t seed, uint32_t most_flits);
