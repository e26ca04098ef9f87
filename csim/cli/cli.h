/* The flitloom command. It reaches the engine only through flitloom.h. */
#pragma once

#include "flitloom.h"

#include <jansson.h>

enum exit_status { EXIT_DONE, EXIT_FABRIC_FAILED, EXIT_BAD_INPUT };

struct options {
    const char *fabric;
    const char **overrides; /* ended by NULL */
    const char **steps;     /* likewise */
    const char *wave, *rtl, *output;
    uint32_t threads;
    bool json;
};

enum { TAKES_FABRIC = 1, TAKES_WAVE = 2, TAKES_RTL = 4, TAKES_STEPS = 8 };

struct command {
    const char *name, *summary;
    const char *details; /* for its --help */
    unsigned takes;
    /* `fabric` is NULL unless the command takes one. */
    enum exit_status (*run)(const flitloom_fabric *fabric, const struct options *options);
};

extern const struct command run_command, check_command, info_command, circuits_command,
    list_command;

/* report.c */
enum exit_status report_error(const flitloom_error *error);
/* Prints the object and releases it. */
void report_json(json_t *object);
void report_row(const char *label, const char *format, ...) __attribute__((format(printf, 2, 3)));
json_t *json_count(uint64_t count);
json_t *json_digest(uint64_t digest);

/* results.c: what run and check both say of a simulation. */
void add_results(json_t *object, const flitloom_fabric *fabric, const flitloom_sim *sim,
                 uint64_t digest);
void print_results(const flitloom_fabric *fabric, const flitloom_sim *sim, uint64_t digest);

/* progress.c: a line on standard error, only if that is a terminal. */
void progress_say(const char *format, ...) __attribute__((format(printf, 1, 2)));
void progress_cycles(uint64_t cycle, uint64_t total);
void progress_clear(void);
/* From now on, an interrupt sets a flag for the run to see, and main repeats it after the command
 * has cleaned up. */
void catch_interrupts(void);
int interrupted(void);
