#include "cli/cli.h"

/* Steps between looks at the clock. */
enum { PORT_CYCLES_A_TURN = 1 << 26 };

static bool simulate(const flitloom_fabric *fabric, flitloom_sim *sim, flitloom_wave *wave,
                     flitloom_error *error)
{
    flitloom_summary summary = flitloom_fabric_summary(fabric);
    const void *wires = flitloom_sim_wires(sim);
    while (flitloom_sim_status(sim) == FLITLOOM_RUNNING && !interrupted()) {
        uint64_t cycle = flitloom_sim_cycle(sim);
        /* Idle time is skipped, so a run can be far longer than a turn; turns grow with it. */
        uint64_t turn = wave ? 1 : PORT_CYCLES_A_TURN / summary.ports + 1 + cycle / 100;
        if (!flitloom_sim_advance(sim, turn, error) ||
            (wave && !flitloom_wave_sample(wave, cycle, &wires, error)))
            return false;
        progress_cycles(flitloom_sim_cycle(sim), summary.cycles);
    }
    progress_clear();
    return !interrupted();
}

static bool simulate_with_wave(const flitloom_fabric *fabric, flitloom_sim *sim, const char *path,
                               flitloom_error *error)
{
    const char *scope = "model";
    catch_interrupts();
    flitloom_wave *wave = flitloom_wave_open(fabric, path, &scope, 1, error);
    if (wave && simulate(fabric, sim, wave, error))
        return flitloom_wave_close(wave, error);
    flitloom_wave_discard(wave);
    return false;
}

static enum exit_status report(const flitloom_fabric *fabric, const flitloom_sim *sim, bool json)
{
    static const char *const names[] = {[FLITLOOM_DONE] = "ok",
                                        [FLITLOOM_SATURATED] = "saturated",
                                        [FLITLOOM_DEADLOCK] = "deadlock"};
    flitloom_status status = flitloom_sim_status(sim);
    uint64_t digest = flitloom_sim_results(sim).digest;
    if (json) {
        json_t *object = json_pack("{s:s}", "status", names[status]);
        add_results(object, fabric, sim, digest);
        report_json(object);
    } else {
        report_row("status", "%s%s", names[status],
                   status == FLITLOOM_SATURATED
                       ? ": the backlog and the latency grow with the length of the run"
                       : "");
        print_results(fabric, sim, digest);
    }
    return status == FLITLOOM_DEADLOCK ? EXIT_FABRIC_FAILED : EXIT_DONE;
}

static enum exit_status run(const flitloom_fabric *fabric, const struct options *options)
{
    flitloom_error error;
    flitloom_sim *sim = flitloom_sim_open(fabric, options->wave ? FLITLOOM_PROBED : 0, &error);
    bool ok = sim && (options->wave ? simulate_with_wave(fabric, sim, options->wave, &error)
                                    : simulate(fabric, sim, NULL, &error));
    enum exit_status status = ok ? report(fabric, sim, options->json) : report_error(&error);
    flitloom_sim_close(sim);
    return status;
}

const struct command run_command = {
    "run",
    "simulate with the C model",
    "Simulates with the C model: warms up, measures, and then empties the fabric.\n"
    "The status is ok, saturated (a result), or deadlock (exit status 1).",
    TAKES_FABRIC | TAKES_WAVE,
    run,
};
