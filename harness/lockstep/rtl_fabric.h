/* A whole fabric in Verilog: one Verilated instance for each node, wired by the graph. */
#pragma once

#include "lockstep/build.h"

struct rtl_fabric;

/* Builds it, and holds it in reset for one cycle. */
struct rtl_fabric *rtl_fabric_open(const flitloom_fabric *fabric, struct build_options options,
                                   flitloom_error *error);
void rtl_fabric_close(struct rtl_fabric *rtl);

/* One cycle of reset, whatever is under way. */
bool rtl_fabric_reset(struct rtl_fabric *rtl, flitloom_error *error);

/* The cycle that `sim` has just stepped. It reads only what a user would drive: the flits offered
 * to the endpoints, whether their receivers are ready, and the configuration ports. Returns NULL,
 * or why the Verilog stopped. */
const char *rtl_fabric_step(struct rtl_fabric *rtl, const flitloom_sim *sim);
/* Those of the cycle last stepped, laid out as flitloom_sim_wires. */
const void *rtl_fabric_wires(const struct rtl_fabric *rtl);
