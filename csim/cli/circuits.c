#include "cli/cli.h"

#include <stdio.h>
#include <stdlib.h>

/* "3:5" connects, and "3:" releases, with `output` FLITLOOM_NONE. */
static bool parse_step(const char *step, uint32_t *input, uint32_t *output)
{
    char *colon = NULL;
    char *end = NULL;
    unsigned long from = strtoul(step, &colon, 10);
    if (colon == step || *colon != ':')
        return false;
    unsigned long to = strtoul(colon + 1, &end, 10);
    *input = (uint32_t)from;
    *output = colon[1] ? (uint32_t)to : FLITLOOM_NONE;
    return !*end && from < FLITLOOM_NONE && to < FLITLOOM_NONE;
}

static bool take_step(flitloom_circuits *circuits, const char *step, json_t *steps,
                      flitloom_error *error)
{
    uint32_t input = 0;
    uint32_t output = 0;
    if (!parse_step(step, &input, &output)) {
        error->code = FLITLOOM_INVALID;
        snprintf(error->text, sizeof error->text,
                 "a step is INPUT:OUTPUT, or INPUT: to release, not '%s'", step);
        return false;
    }
    bool releases = output == FLITLOOM_NONE;
    if (!(releases ? flitloom_circuits_release(circuits, input, error)
                   : flitloom_circuits_connect(circuits, input, output, error)))
        return false;
    json_t *moved = json_array();
    const uint16_t *inputs = NULL;
    for (size_t at = 0; !releases && at < flitloom_circuits_moved(circuits, &inputs); at++)
        json_array_append_new(moved, json_integer(inputs[at]));
    json_array_append_new(steps,
                          json_pack("{s:i, s:o, s:o}", "input", input, "output",
                                    releases ? json_null() : json_count(output), "moved", moved));
    return true;
}

static void print_steps(json_t *steps)
{
    for (size_t at = 0; at < json_array_size(steps); at++) {
        json_t *step = json_array_get(steps, at);
        json_t *output = json_object_get(step, "output");
        json_t *moved = json_object_get(step, "moved");
        printf("%s input %d", json_is_null(output) ? "released" : "connected",
               (int)json_integer_value(json_object_get(step, "input")));
        if (!json_is_null(output))
            printf(" to output %d", (int)json_integer_value(output));
        for (size_t index = 0; index < json_array_size(moved); index++)
            printf("%s %d", index ? ", input" : ", and moved the circuit of input",
                   (int)json_integer_value(json_array_get(moved, index)));
        putchar('\n');
    }
}

static enum exit_status plan_circuits(const flitloom_fabric *fabric, const struct options *options)
{
    flitloom_error error;
    flitloom_circuits *circuits = flitloom_circuits_open(fabric, &error);
    json_t *steps = json_array();
    bool ok = circuits != NULL;
    if (ok && !*options->steps && !options->output) {
        error = (flitloom_error){FLITLOOM_INVALID,
                                 "give steps such as 0:5; see 'flitloom circuits --help'"};
        ok = false;
    }
    for (const char **step = options->steps; ok && *step; step++)
        ok = take_step(circuits, *step, steps, &error);
    ok = ok && (!options->output || flitloom_circuits_write(circuits, options->output, &error));
    bool blocked = !ok && error.code == FLITLOOM_BLOCKED;
    if (options->json && (ok || blocked))
        report_json(json_pack("{s:s, s:O}", "status", ok ? "ok" : "blocked", "steps", steps));
    else if (ok || blocked)
        print_steps(steps);
    json_decref(steps);
    flitloom_circuits_close(circuits);
    enum exit_status status = ok ? EXIT_DONE : report_error(&error);
    return blocked ? EXIT_FABRIC_FAILED : status;
}

const struct command circuits_command = {
    "circuits",
    "connect and release circuits of a Clos or Benes network",
    "Takes steps in order, given among the arguments: INPUT:OUTPUT connects, and INPUT: releases.\n"
    "Says which circuits each step moved. A blocked step gives exit status 1.\n"
    "For example: flitloom circuits clos topology.switching=circuit 0:5 1:4 0: -o clos.hex",
    TAKES_FABRIC | TAKES_STEPS,
    plan_circuits,
};
