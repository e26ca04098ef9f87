#include "lockstep/lockstep.h"

#include "base/error.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

static bool start_model(struct lockstep *lockstep, flitloom_error *error)
{
    scoreboard_close(lockstep->scoreboard);
    flitloom_sim_close(lockstep->sim);
    lockstep->scoreboard = scoreboard_open(lockstep->fabric);
    lockstep->sim = flitloom_sim_open(lockstep->fabric, lockstep->flags | FLITLOOM_PROBED, error);
    return lockstep->sim && (lockstep->scoreboard || fail_memory(error));
}

bool lockstep_open(struct lockstep *lockstep, const flitloom_fabric *fabric, unsigned flags,
                   struct build_options options, flitloom_error *error)
{
    *lockstep = (struct lockstep){.fabric = fabric, .flags = flags};
    lockstep->rtl = rtl_fabric_open(fabric, options, error);
    return lockstep->rtl && start_model(lockstep, error);
}

bool lockstep_reset(struct lockstep *lockstep, flitloom_error *error)
{
    return rtl_fabric_reset(lockstep->rtl, error) && start_model(lockstep, error);
}

void lockstep_close(struct lockstep *lockstep)
{
    scoreboard_close(lockstep->scoreboard);
    rtl_fabric_close(lockstep->rtl);
    flitloom_sim_close(lockstep->sim);
}

bool lockstep_running(const struct lockstep *lockstep)
{
    return !lockstep->mismatched && flitloom_sim_status(lockstep->sim) == FLITLOOM_RUNNING;
}

static void format_value(char *text, const uint8_t *value, uint32_t bytes)
{
    while (bytes > 1 && !value[bytes - 1])
        bytes--;
    text += sprintf(text, "0x%x", value[--bytes]);
    while (bytes--)
        text += sprintf(text, "%02x", value[bytes]);
}

static void report_wire(struct lockstep *lockstep, const uint8_t *model, const uint8_t *rtl)
{
    struct mismatch *first = &lockstep->first;
    size_t bytes = flitloom_wire_bytes(lockstep->fabric);
    uint32_t wire = 0;
    for (; !memcmp(model, rtl, bytes); model += bytes, rtl += bytes)
        wire++;
    flitloom_field field;
    for (size_t at = 0; flitloom_wire_field(lockstep->fabric, at, &field); at++)
        if (memcmp(model + field.offset, rtl + field.offset, field.bytes) != 0)
            break;
    flitloom_wire_name(lockstep->fabric, wire, first->signal, sizeof first->signal);
    size_t used = strlen(first->signal);
    snprintf(first->signal + used, sizeof first->signal - used, ".%s", field.name);
    format_value(first->model, model + field.offset, field.bytes);
    format_value(first->rtl, rtl + field.offset, field.bytes);
    lockstep->mismatched = true;
}

static void report_rule(struct lockstep *lockstep, const char *signal, const char *expected,
                        const char *found)
{
    struct mismatch *first = &lockstep->first;
    snprintf(first->signal, sizeof first->signal, "%s", signal);
    snprintf(first->model, sizeof first->model, "%s", expected);
    snprintf(first->rtl, sizeof first->rtl, "%s", found);
    lockstep->mismatched = true;
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

bool lockstep_step(struct lockstep *lockstep, flitloom_error *error)
{
    const char *rule = "each packet arrives once and whole";
    uint64_t cycle = lockstep->first.cycle = flitloom_sim_cycle(lockstep->sim);
    if (!flitloom_sim_advance(lockstep->sim, 1, error))
        return false;
    const void *model = flitloom_sim_wires(lockstep->sim);
    const void *rtl = rtl_fabric_wires(lockstep->rtl);
    double start = seconds_now();
    const char *stopped = rtl_fabric_step(lockstep->rtl, lockstep->sim);
    lockstep->rtl_seconds += seconds_now() - start;

    flitloom_status status = flitloom_sim_status(lockstep->sim);
    if (stopped) {
        report_rule(lockstep, "verilog", "runs on", stopped);
    } else if (memcmp(model, rtl,
                      flitloom_wire_count(lockstep->fabric) *
                          flitloom_wire_bytes(lockstep->fabric)) != 0) {
        report_wire(lockstep, model, rtl);
    } else if (!scoreboard_observe(lockstep->scoreboard, cycle, rtl, error)) {
        if (error->code == FLITLOOM_NO_MEMORY)
            return false;
        report_rule(lockstep, "scoreboard", rule, error->text);
    } else if ((status == FLITLOOM_DONE || status == FLITLOOM_SATURATED) &&
               scoreboard_totals(lockstep->scoreboard).undelivered) {
        report_rule(lockstep, "scoreboard", rule, "a packet never arrived");
    }
    return true;
}
