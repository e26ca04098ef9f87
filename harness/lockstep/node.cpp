// Gives the Verilated lockstep_node a C interface.
#include "node.h"

#include "Vnode.h"

#include <cstdio>

namespace
{

struct Stopped {
};

char reason[512];

[[noreturn]] void stop(const char *file, int line, const char *why)
{
    std::snprintf(reason, sizeof reason, "%s:%d: %s", file, line, why);
    throw Stopped();
}

void *context_open() noexcept
try {
    auto *context = new VerilatedContext;
    context->threads(1);
    // Registers start with random values, so that one which lacks its reset shows.
    context->randReset(2);
    context->randSeed(1);
    return context;
} catch (...) {
    return nullptr;
}

void context_close(void *context) noexcept
{
    delete static_cast<VerilatedContext *>(context);
}

bool node_open(void *context, node_pins *pins) noexcept
try {
    auto *node = new Vnode(static_cast<VerilatedContext *>(context));
    *pins = {node,
             &node->clk_i,
             &node->rst_i,
             &node->load_i,
             &node->position_i,
             &node->routes_i,
             &node->settings_i,
             reinterpret_cast<uint16_t *>(&node->latencies_i),
             reinterpret_cast<char *>(&node->in_i),
             reinterpret_cast<const char *>(&node->near_o),
             reinterpret_cast<const char *>(&node->far_o)};
    return true;
} catch (...) {
    return false;
}

void node_close(void *model) noexcept
{
    delete static_cast<Vnode *>(model);
}

const char *node_eval(void *model) noexcept
try {
    static_cast<Vnode *>(model)->eval();
    return nullptr;
} catch (const Stopped &) {
    return reason;
}

} // namespace

// The build asks Verilator's runtime for these in place of its own, which end the process.
void vl_finish(const char *filename, int linenum, const char * /*hier*/)
{
    stop(filename, linenum, "$finish");
}

void vl_stop(const char *filename, int linenum, const char * /*hier*/)
{
    stop(filename, linenum, "$stop, or a failed assertion");
}

void vl_fatal(const char *filename, int linenum, const char * /*hier*/, const char *msg)
{
    stop(filename, linenum, msg);
}

extern "C" __attribute__((visibility("default"))) const node_functions lockstep_node_functions = {
    context_open, context_close, node_open, node_close, node_eval};
