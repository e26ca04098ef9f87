/* A description as keys and values, whatever its format.
 *
 * There is no list of keys: each part of the library reads its own, and a key that nobody read is
 * refused. The first failure sticks, and later reads return their defaults. */
#pragma once

#include "base/arena.h"
#include "base/limits.h"
#include "flitloom.h"

/* Text, or where `text` is NULL a list. */
struct value {
    const char *text;
    struct value *items;
    uint32_t count;
};

struct setting {
    const char *key;
    const char *place; /* opens a message about it: "file:line: key as written" */
    struct value value;
    bool used;
    bool from_file;
    bool overrides; /* it replaced another value */
};

struct resolved_setting {
    const char *key, *json;
};

struct settings {
    const char *name;
    struct arena *arena;
    flitloom_error *error;
    bool failed;
    bool past_file; /* what is put from now on is an override */
    struct setting *entries;
    uint32_t count;
    struct resolved_setting *resolved; /* every key that was read, and what it gave */
    uint32_t resolved_count;
};

struct numbers {
    uint32_t *values;
    uint32_t count;
};

/* A table whose rows each begin with a `const char *` name. */
struct choices {
    const void *rows;
    size_t count, row_size;
};
#define CHOICES(table) ((struct choices){(table), COUNT_OF(table), sizeof(table)[0]})

void settings_init(struct settings *settings, const char *name, struct arena *arena,
                   flitloom_error *error);
bool settings_ok(struct settings *settings);

/* Replaces any earlier value. Keys ignore letter case, and treat - as _. */
void settings_put(struct settings *settings, const char *key, struct value value,
                  const char *place);
struct setting *settings_find(const struct settings *settings, const char *key);
void value_append(struct value *list, struct value item, struct arena *arena);
bool same_name(const char *a, const char *b);

uint64_t settings_u64(struct settings *settings, const char *key, uint64_t fallback, uint64_t least,
                      uint64_t most);
uint32_t settings_u32(struct settings *settings, const char *key, uint32_t fallback, uint32_t least,
                      uint32_t most);
double settings_real(struct settings *settings, const char *key, double fallback, double least,
                     double most);
bool settings_flag(struct settings *settings, const char *key, bool fallback);
/* The index of the row that is named. */
uint32_t settings_choice(struct settings *settings, const char *key, uint32_t fallback,
                         struct choices choices);
/* One number or a list; with `width` above 1, a list of rows of that many, flattened. */
struct numbers settings_numbers(struct settings *settings, const char *key, struct numbers fallback,
                                uint32_t width, uint32_t least, uint32_t most);

/* A list of lists of any lengths; returns how many. */
uint32_t settings_lists(struct settings *settings, const char *key, struct numbers **lists,
                        uint32_t least, uint32_t most);

/* Both return false. The first opens its message with the place where the key was set. */
bool settings_reject(struct settings *settings, const char *key, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool settings_fail(struct settings *settings, const char *place, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Where `selector` was overridden, drops the file's unread keys under `prefix`, which went with
 * its old value. */
void settings_retire(struct settings *settings, const char *selector, const char *prefix);
bool settings_refuse_unread(struct settings *settings);
