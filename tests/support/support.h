/* What the suites share. Each helper fails the test in place of returning an error. */
#pragma once

#include "base/hash.h"
#include "flitloom.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

#define assert_near(value, expected, tolerance)                                                    \
    check_near(value, expected, tolerance, #value, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
void check_near(double value, double expected, double tolerance, const char *name, const char *file,
                int line);
void check_contains(const char *text, const char *part, const char *file, int line);

/* Lasts for the next 63 calls. */
const char *text(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Splits at spaces; lasts until the next call. */
const char *const *words(const char *line);

/* "FABRIC key=value ...", as on the command line. */
flitloom_fabric *open_fabric(const char *line);
flitloom_fabric *parse_fabric(const char *name, const char *description, const char *overrides);
/* The message with which a description is refused. */
const char *refusal(const char *name, const char *description, const char *overrides);
const char *setting(const flitloom_fabric *fabric, const char *key);

flitloom_sim *open_sim(const flitloom_fabric *fabric, unsigned flags);
void advance(flitloom_sim *sim, uint64_t cycles);

struct outcome {
    flitloom_status status;
    uint64_t cycles;
    flitloom_results results;
};

/* Runs to the end, and closes the fabric. */
struct outcome run_fabric(flitloom_fabric *fabric);
struct outcome run(const char *line);

/* Seeded. */
struct dice {
    uint64_t seed, count;
};

uint32_t roll(struct dice *dice, uint32_t least, uint32_t most);
#define PICK(dice, array) ((array)[roll(dice, 0, COUNT_OF(array) - 1)])

/* Overrides for every router setting, with packets that suit them. Stores the longest packet. */
const char *random_router(struct dice *dice, uint32_t least_vcs, uint32_t most_vcs,
                          uint32_t *most_flits);
/* A small fabric of the family `index`, counted round and round. */
const char *random_topology(struct dice *dice, uint32_t index);

/* A path in a folder that is removed when the suite ends. */
const char *scratch_path(const char *name);
void write_text(const char *path, const char *contents);
/* The caller frees it. */
char *read_text(const char *path);
