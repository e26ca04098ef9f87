#include "formats/yaml.h"

#include <string.h>
#include <yaml.h>

enum { MAX_KEY_BYTES = 128 };

struct reader {
    struct settings *settings;
    const char *name; /* NULL for an argument */
    const char *argument;
    yaml_parser_t parser;
    yaml_event_t event;
};

static const char *place_at(const struct reader *reader, size_t line)
{
    struct arena *arena = reader->settings->arena;
    return (reader->name ? arena_format(arena, "%s:%zu", reader->name, line + 1)
                         : arena_format(arena, "argument '%.80s'", reader->argument))
               ?: "";
}

static bool refuse(struct reader *reader, const char *problem)
{
    return settings_fail(reader->settings, place_at(reader, reader->event.start_mark.line), "%s",
                         problem);
}

static bool next_event(struct reader *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    yaml_event_delete(&reader->event);
    if (!yaml_parser_parse(&reader->parser, &reader->event)) {
        if (parser->error == YAML_READER_ERROR)
            return settings_fail(reader->settings, reader->name ?: "argument",
                                 "%s at byte %zu; save it as UTF-8 text", parser->problem,
                                 parser->problem_offset);
        const char *context = "";
        if (parser->context)
            context = arena_format(reader->settings->arena, " %s from line %zu", parser->context,
                                   parser->context_mark.line + 1);
        bool tab = parser->error == YAML_SCANNER_ERROR && *parser->buffer.pointer == '\t';
        return settings_fail(reader->settings, place_at(reader, parser->problem_mark.line),
                             "not YAML: %s%s%s", parser->problem ?: "out of memory", context ?: "",
                             tab ? "; indent with spaces, not tabs" : "");
    }
    if (reader->event.type == YAML_ALIAS_EVENT)
        return refuse(reader, "aliases are not supported; write the value out");
    if (reader->event.type == YAML_SCALAR_EVENT &&
        memchr(reader->event.data.scalar.value, 0, reader->event.data.scalar.length))
        return refuse(reader, "a NUL character has no place here");
    return settings_ok(reader->settings);
}

static const char *scalar(const struct reader *reader)
{
    return (const char *)reader->event.data.scalar.value;
}

static bool read_value(struct reader *reader, struct value *value, uint32_t depth)
{
    *value = (struct value){0};
    if (reader->event.type == YAML_SCALAR_EVENT) {
        value->text = arena_format(reader->settings->arena, "%s", scalar(reader));
        return settings_ok(reader->settings);
    }
    if (reader->event.type != YAML_SEQUENCE_START_EVENT)
        return refuse(reader, "a list holds numbers or lists, not keys");
    if (depth >= MAX_NESTING)
        return refuse(reader, "nested too deeply");
    while (next_event(reader) && reader->event.type != YAML_SEQUENCE_END_EVENT) {
        struct value item;
        if (read_value(reader, &item, depth + 1))
            value_append(value, item, reader->settings->arena);
        else
            break;
    }
    return settings_ok(reader->settings);
}

static bool read_mapping(struct reader *reader, const char *prefix, uint32_t depth);

/* Reads what the current event starts as the value of `key`. */
static bool read_entry(struct reader *reader, const char *key, size_t line, uint32_t depth)
{
    struct settings *settings = reader->settings;
    struct value value;
    if (reader->event.type == YAML_MAPPING_START_EVENT)
        return read_mapping(reader, key, depth + 1);
    if (!read_value(reader, &value, depth))
        return false;
    bool empty_section = reader->name && !strchr(key, '.') && value.text && !*value.text;
    if (empty_section)
        return true;
    const char *place = reader->name
                            ? arena_format(settings->arena, "%s: %s", place_at(reader, line), key)
                            : arena_format(settings->arena, "argument %s", key);
    const struct setting *earlier = settings_find(settings, key);
    if (reader->name && earlier && place)
        return settings_fail(settings, place, "set twice, first at %s", earlier->place);
    settings_put(settings, key, value, place);
    return settings_ok(settings);
}

static bool read_mapping(struct reader *reader, const char *prefix, uint32_t depth)
{
    if (depth >= MAX_NESTING)
        return refuse(reader, "nested too deeply");
    while (next_event(reader) && reader->event.type != YAML_MAPPING_END_EVENT) {
        if (reader->event.type != YAML_SCALAR_EVENT ||
            reader->event.data.scalar.length > MAX_KEY_BYTES)
            return refuse(reader, "expected a key");
        size_t line = reader->event.start_mark.line;
        const char *key = arena_format(reader->settings->arena, "%s%s%s", prefix,
                                       *prefix ? "." : "", scalar(reader));
        if (!next_event(reader) || !read_entry(reader, key, line, depth))
            break;
    }
    return settings_ok(reader->settings);
}

/* `key` is NULL for a whole description. */
static bool read_stream(struct reader *reader, const char *key)
{
    bool filled = false;
    while (next_event(reader) && reader->event.type != YAML_STREAM_END_EVENT) {
        if (reader->event.type != YAML_DOCUMENT_START_EVENT || !next_event(reader))
            continue;
        if (!key && reader->event.type == YAML_SCALAR_EVENT && !*scalar(reader))
            continue;
        if (filled)
            return refuse(reader, "a second document; one file describes one fabric");
        if (!key && reader->event.type != YAML_MAPPING_START_EVENT)
            return refuse(
                reader, "expected keys, such as 'topology: {kind: mesh}'; a comment starts with #");
        if (!read_entry(reader, key ?: "", 0, 0))
            return false;
        filled = true;
    }
    if (!filled)
        return refuse(reader, key ? "has no value" : "the description is empty");
    return settings_ok(reader->settings);
}

static bool read_text(struct reader *reader, const char *key, const char *text, size_t length)
{
    if (!yaml_parser_initialize(&reader->parser))
        reader->settings->arena->failed = true;
    if (!settings_ok(reader->settings))
        return false;
    yaml_parser_set_input_string(&reader->parser, (const unsigned char *)text, length);
    bool ok = read_stream(reader, key);
    yaml_event_delete(&reader->event);
    yaml_parser_delete(&reader->parser);
    return ok;
}

bool yaml_read_description(struct settings *settings, struct file file)
{
    struct reader reader = {.settings = settings, .name = file.name};
    return read_text(&reader, NULL, file.text, file.length);
}

bool yaml_read_override(struct settings *settings, const char *argument)
{
    struct reader reader = {.settings = settings, .argument = argument};
    const char *equals = strchr(argument, '=');
    if (!equals || equals == argument)
        return refuse(&reader, "expected key=value");
    const char *key = arena_format(settings->arena, "%.*s", (int)(equals - argument), argument);
    return read_text(&reader, key, equals + 1, strlen(equals + 1));
}
