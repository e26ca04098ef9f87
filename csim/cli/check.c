#include "cli/cli.h"
#include "lockstep/lockstep.h"

#include <inttypes.h>

static void announce_build(uint32_t designs)
{
    progress_say("building %u Verilog design%s; later runs reuse the build", designs,
                 designs > 1 ? "s" : "");
}

static bool compare(struct lockstep *lockstep, flitloom_wave *wave, flitloom_error *error)
{
    uint64_t total = flitloom_fabric_summary(lockstep->fabric).cycles;
    const void *wires[] = {flitloom_sim_wires(lockstep->sim), rtl_fabric_wires(lockstep->rtl)};
    for (uint64_t cycle = 0; lockstep_running(lockstep) && !interrupted(); cycle++) {
        if (!lockstep_step(lockstep, error) ||
            (wave && !flitloom_wave_sample(wave, cycle, wires, error)))
            return false;
        progress_cycles(cycle, total);
    }
    progress_clear();
    return !interrupted();
}

static enum exit_status report(const struct lockstep *lockstep, bool json)
{
    const struct mismatch *first = &lockstep->first;
    struct scoreboard_totals totals = scoreboard_totals(lockstep->scoreboard);
    bool deadlock = flitloom_sim_status(lockstep->sim) == FLITLOOM_DEADLOCK;
    bool saturated = flitloom_sim_status(lockstep->sim) == FLITLOOM_SATURATED;
    const char *status = lockstep->mismatched ? "mismatch" : deadlock ? "deadlock" : "match";
    if (json) {
        json_t *object = json_pack("{s:s, s:o, s:b}", "status", status, "flits",
                                   json_count(totals.flits), "saturated", saturated);
        if (lockstep->mismatched)
            json_object_set_new(object, "first",
                                json_pack("{s:o, s:s, s:s, s:s}", "cycle", json_count(first->cycle),
                                          "signal", first->signal, "model", first->model, "rtl",
                                          first->rtl));
        add_results(object, lockstep->fabric, lockstep->sim, totals.digest);
        json_object_set_new(object, "rtl_seconds", json_real(lockstep->rtl_seconds));
        report_json(object);
    } else if (lockstep->mismatched) {
        report_row("status", "%s", status);
        report_row("cycle", "%" PRIu64, first->cycle);
        report_row("signal", "%s", first->signal);
        report_row("model", "%s", first->model);
        report_row("rtl", "%s", first->rtl);
    } else {
        report_row("status", "%s: C and Verilog agree on every link in every cycle%s", status,
                   saturated ? " (saturated)" : "");
        report_row("flits", "%" PRIu64, totals.flits);
        print_results(lockstep->fabric, lockstep->sim, totals.digest);
    }
    return lockstep->mismatched || deadlock ? EXIT_FABRIC_FAILED : EXIT_DONE;
}

static enum exit_status check(const flitloom_fabric *fabric, const struct options *options)
{
    static const char *const scopes[] = {"model", "rtl"};
    struct build_options build = {options->rtl, options->threads, announce_build};
    struct lockstep lockstep = {0};
    flitloom_error error;
    catch_interrupts();
    flitloom_wave *wave =
        options->wave ? flitloom_wave_open(fabric, options->wave, scopes, 2, &error) : NULL;
    bool ok = (wave || !options->wave) && lockstep_open(&lockstep, fabric, 0, build, &error) &&
              compare(&lockstep, wave, &error);
    if (ok && wave)
        ok = flitloom_wave_close(wave, &error);
    else
        flitloom_wave_discard(wave);
    enum exit_status status = ok ? report(&lockstep, options->json) : report_error(&error);
    lockstep_close(&lockstep);
    return status;
}

const struct command check_command = {
    "check",
    "step the C model and the Verilog together",
    "Builds the Verilog with Verilator and compares every link with the C model on every cycle.\n"
    "A mismatch gives the first cycle, the signal and both values, and exit status 1.\n"
    "Builds are kept in $FLITLOOM_CACHE, or else in ~/.cache/flitloom.",
    TAKES_FABRIC | TAKES_WAVE | TAKES_RTL,
    check,
};
