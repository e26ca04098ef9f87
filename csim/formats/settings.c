#include "formats/settings.h"

#include "base/error.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_RESOLVED = 128, MESSAGE_BYTES = 768 };

void settings_init(struct settings *settings, const char *name, struct arena *arena,
                   flitloom_error *error)
{
    *settings = (struct settings){.name = name, .arena = arena, .error = error};
    ARENA_NEW(arena, settings->entries, MAX_KEYS);
    ARENA_NEW(arena, settings->resolved, MAX_RESOLVED);
}

bool settings_ok(struct settings *settings)
{
    if (settings->arena->failed && !settings->failed)
        settings->failed = !fail_memory(settings->error);
    return !settings->failed;
}

static void fail_at(struct settings *settings, const char *place, const char *format,
                    va_list arguments)
{
    char message[MESSAGE_BYTES];
    vsnprintf(message, sizeof message, format, arguments);
    if (settings_ok(settings))
        fail(settings->error, FLITLOOM_INVALID, "%.240s: %s", place, message);
    settings->failed = true;
}

bool settings_fail(struct settings *settings, const char *place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail_at(settings, place, format, arguments);
    va_end(arguments);
    return false;
}

bool settings_reject(struct settings *settings, const char *key, const char *format, ...)
{
    const struct setting *setting = settings_find(settings, key);
    const char *place =
        setting ? setting->place : arena_format(settings->arena, "%s: %s", settings->name, key);
    va_list arguments;
    va_start(arguments, format);
    fail_at(settings, place, format, arguments);
    va_end(arguments);
    return false;
}

static int fold(char c)
{
    return c == '-' ? '_' : tolower((unsigned char)c);
}

static bool starts_with(const char *name, const char *prefix, size_t length)
{
    for (size_t at = 0; at < length; at++)
        if (fold(name[at]) != fold(prefix[at]))
            return false;
    return true;
}

bool same_name(const char *a, const char *b)
{
    return starts_with(a, b, strlen(b) + 1);
}

struct setting *settings_find(const struct settings *settings, const char *key)
{
    for (uint32_t at = 0; at < settings->count; at++)
        if (same_name(settings->entries[at].key, key))
            return &settings->entries[at];
    return NULL;
}

void settings_put(struct settings *settings, const char *key, struct value value, const char *place)
{
    if (!settings_ok(settings))
        return;
    struct setting setting = {
        .key = key, .place = place, .value = value, .from_file = !settings->past_file};
    struct setting *old = settings_find(settings, key);
    if (old) {
        setting.overrides = old->overrides || !old->value.text || !value.text ||
                            !same_name(old->value.text, value.text);
        settings->count--;
        memmove(old, old + 1, (size_t)(settings->entries + settings->count - old) * sizeof *old);
    }
    if (settings->count == MAX_KEYS)
        settings_fail(settings, place, "more than %d keys", MAX_KEYS);
    else
        settings->entries[settings->count++] = setting;
}

void value_append(struct value *list, struct value item, struct arena *arena)
{
    if ((list->count & (list->count - 1)) == 0) {
        struct value *items = arena_alloc(arena, max_u32(1, 2 * list->count), sizeof *items);
        if (!items)
            return;
        if (list->count)
            memcpy(items, list->items, list->count * sizeof *items);
        list->items = items;
    }
    list->items[list->count++] = item;
}

static const struct value *take(struct settings *settings, const char *key)
{
    struct setting *setting = settings_ok(settings) ? settings_find(settings, key) : NULL;
    if (!setting)
        return NULL;
    setting->used = true;
    return &setting->value;
}

static void record(struct settings *settings, const char *key, const char *json)
{
    if (settings_ok(settings) && settings->resolved_count < MAX_RESOLVED)
        settings->resolved[settings->resolved_count++] = (struct resolved_setting){key, json};
}

static bool reject_value(struct settings *settings, const char *key, const struct value *value,
                         const char *expected)
{
    if (!value->text)
        return settings_reject(settings, key, "expected %s, not a list", expected);
    if (!*value->text)
        return settings_reject(settings, key, "has no value; expected %s", expected);
    return settings_reject(
        settings, key, "expected %s, not '%.60s'%s", expected, value->text,
        strchr(value->text, ',') ? " (decimals take a point, and lists take brackets)" : "");
}

static bool parse_real(const char *text, double *number)
{
    char *end = NULL;
    if (!text)
        return false;
    *number = strtod(text, &end);
    return end != text && !*end;
}

/* Also takes 1e6 and 8.0, while a double holds them exactly. */
static bool parse_whole(const char *text, uint64_t *number)
{
    char *end = NULL;
    double real = 0;
    if (!parse_real(text, &real) || !(real >= 0))
        return false;
    errno = 0;
    *number = strtoull(text, &end, 10);
    if (!*end)
        return !errno;
    if (real > 0x1p53)
        return false;
    *number = (uint64_t)real;
    return (double)*number == real;
}

static bool whole_number(struct settings *settings, const char *key, const struct value *value,
                         uint64_t least, uint64_t most, uint64_t *number)
{
    if (parse_whole(value->text, number) && *number >= least && *number <= most)
        return true;
    char expected[80];
    snprintf(expected, sizeof expected, "a whole number from %" PRIu64 " to %" PRIu64, least, most);
    return reject_value(settings, key, value, expected);
}

uint64_t settings_u64(struct settings *settings, const char *key, uint64_t fallback, uint64_t least,
                      uint64_t most)
{
    const struct value *value = take(settings, key);
    uint64_t number = 0;
    if (!value || !whole_number(settings, key, value, least, most, &number))
        number = fallback;
    record(settings, key, arena_format(settings->arena, "%" PRIu64, number));
    return number;
}

uint32_t settings_u32(struct settings *settings, const char *key, uint32_t fallback, uint32_t least,
                      uint32_t most)
{
    return (uint32_t)settings_u64(settings, key, fallback, least, most);
}

double settings_real(struct settings *settings, const char *key, double fallback, double least,
                     double most)
{
    const struct value *value = take(settings, key);
    double number = fallback;
    if (value && !(parse_real(value->text, &number) && number >= least && number <= most)) {
        char expected[80];
        snprintf(expected, sizeof expected, "a number from %g to %g", least, most);
        reject_value(settings, key, value, expected);
        number = fallback;
    }
    record(settings, key, arena_format(settings->arena, "%.12g", number));
    return number;
}

static const char *choice_name(struct choices choices, size_t row)
{
    return *(const char *const *)((const char *)choices.rows + row * choices.row_size);
}

static void list_name(char *list, size_t size, const char *name)
{
    size_t used = strlen(list);
    snprintf(list + used, size - used, "%s%s", used ? ", " : "", name);
}

static uint32_t find_choice(const struct value *value, struct choices choices)
{
    uint32_t row = 0;
    while (row < choices.count &&
           !(value->text && same_name(value->text, choice_name(choices, row))))
        row++;
    return row;
}

bool settings_flag(struct settings *settings, const char *key, bool fallback)
{
    static const char *const spellings[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    const struct value *value = take(settings, key);
    uint32_t row = value ? find_choice(value, CHOICES(spellings)) : fallback;
    if (value && row == COUNT_OF(spellings))
        reject_value(settings, key, value, "true or false");
    record(settings, key, spellings[row % 2]);
    return row % 2;
}

uint32_t settings_choice(struct settings *settings, const char *key, uint32_t fallback,
                         struct choices choices)
{
    const struct value *value = take(settings, key);
    uint32_t row = value ? find_choice(value, choices) : fallback;
    if (value && row == choices.count) {
        char names[MESSAGE_BYTES / 2] = "";
        for (row = 0; row < choices.count; row++)
            list_name(names, sizeof names, choice_name(choices, row));
        reject_value(settings, key, value,
                     arena_format(settings->arena, "%s%s", row > 1 ? "one of " : "", names) ?: "");
        row = fallback;
    }
    record(settings, key, arena_format(settings->arena, "\"%s\"", choice_name(choices, row)));
    return row;
}

static const char *numbers_json(struct arena *arena, struct numbers numbers, uint32_t width)
{
    char *json = arena_alloc(arena, (size_t)numbers.count + 1, sizeof "[4294967295], ");
    if (!json)
        return NULL;
    char *end = stpcpy(json, "[");
    for (uint32_t at = 0; at < numbers.count; at++)
        end += sprintf(end, "%s%s%u%s", at ? ", " : "", width > 1 && at % width == 0 ? "[" : "",
                       numbers.values[at], width > 1 && (at + 1) % width == 0 ? "]" : "");
    stpcpy(end, "]");
    return json;
}

static bool read_numbers(struct settings *settings, const char *key, const struct value *value,
                         uint32_t width, uint32_t least, uint32_t most, struct numbers *numbers)
{
    const struct value *rows = value->text ? value : value->items;
    uint32_t row_count = value->text ? 1 : value->count;
    if (width == 1 && !row_count)
        return settings_reject(settings, key, "the list is empty");
    numbers->count = row_count * width;
    if (!ARENA_NEW(settings->arena, numbers->values, numbers->count))
        return false;
    for (uint32_t at = 0; at < numbers->count; at++) {
        const struct value *row = &rows[at / width];
        uint64_t number = 0;
        if (width > 1 && row->count != width)
            return settings_reject(settings, key, "expected a list of lists, each of %u numbers",
                                   width);
        if (!whole_number(settings, key, width > 1 ? &row->items[at % width] : row, least, most,
                          &number))
            return false;
        numbers->values[at] = (uint32_t)number;
    }
    return true;
}

struct numbers settings_numbers(struct settings *settings, const char *key, struct numbers fallback,
                                uint32_t width, uint32_t least, uint32_t most)
{
    const struct value *value = take(settings, key);
    struct numbers numbers = {0};
    if (!value || !read_numbers(settings, key, value, width, least, most, &numbers))
        numbers = fallback;
    record(settings, key, numbers_json(settings->arena, numbers, width));
    return numbers;
}

uint32_t settings_lists(struct settings *settings, const char *key, struct numbers **lists,
                        uint32_t least, uint32_t most)
{
    const struct value *value = take(settings, key);
    uint32_t count = value ? value->count : 0;
    size_t bytes = sizeof "[]";
    if (value && (value->text || (count && value->items->text)))
        return settings_reject(settings, key,
                               "expected a list of lists, such as [[0, 1], [2, 3, 4]]");
    ARENA_NEW(settings->arena, *lists, count);
    for (uint32_t at = 0; at < count && settings_ok(settings); at++)
        if (read_numbers(settings, key, &value->items[at], 1, least, most, &(*lists)[at]))
            bytes += ((*lists)[at].count + 1) * sizeof "4294967295, ";
    char *json = settings_ok(settings) ? arena_alloc(settings->arena, bytes, 1) : NULL;
    if (!json)
        return 0;
    char *end = stpcpy(json, "[");
    for (uint32_t at = 0; at < count; at++)
        end = stpcpy(stpcpy(end, at ? ", " : ""),
                     numbers_json(settings->arena, (*lists)[at], 1) ?: "");
    stpcpy(end, "]");
    record(settings, key, json);
    return count;
}

void settings_retire(struct settings *settings, const char *selector, const char *prefix)
{
    const struct setting *chosen = settings_find(settings, selector);
    if (!chosen || !chosen->overrides)
        return;
    for (struct setting *setting = settings->entries; setting < chosen; setting++)
        if (setting->from_file && starts_with(setting->key, prefix, strlen(prefix)))
            setting->used = true;
}

/* The keys in force in the same section; failing that, any with the same last word. */
static void suggest_keys(const struct settings *settings, const char *key, char *list, size_t size)
{
    const char *dot = strchr(key, '.');
    size_t section = strcspn(key, ".");
    for (uint32_t at = 0; at < settings->resolved_count; at++) {
        const char *known = settings->resolved[at].key;
        if (starts_with(known, key, section) && known[section] == '.')
            list_name(list, size, known);
    }
    bool in_section = *list;
    for (uint32_t at = 0; at < settings->resolved_count && !in_section; at++)
        if (same_name(strchr(settings->resolved[at].key, '.') + 1, dot ? dot + 1 : key))
            list_name(list, size, settings->resolved[at].key);
}

bool settings_refuse_unread(struct settings *settings)
{
    for (uint32_t at = 0; at < settings->count && settings_ok(settings); at++) {
        const struct setting *setting = &settings->entries[at];
        if (setting->used)
            continue;
        char keys[MESSAGE_BYTES - 128] = "";
        suggest_keys(settings, setting->key, keys, sizeof keys);
        settings_fail(settings, setting->place, "unknown key, or one with no effect here; use %s",
                      *keys ? keys
                            : "a key under topology, switch, router, routing, traffic or run");
    }
    return settings_ok(settings);
}
