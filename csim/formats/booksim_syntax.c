#include "formats/booksim.h"

#include <ctype.h>
#include <string.h>

struct scanner {
    struct settings *config;
    const char *name;
    const char *at, *end;
    uint32_t line;
};

static bool looking_at(const struct scanner *scanner, const char *text)
{
    size_t length = strlen(text);
    return (size_t)(scanner->end - scanner->at) >= length && !memcmp(scanner->at, text, length);
}

static bool skip(struct scanner *scanner, const char *text)
{
    bool found = looking_at(scanner, text);
    scanner->at += found ? strlen(text) : 0;
    return found;
}

static bool at_line_end(const struct scanner *scanner)
{
    return scanner->at == scanner->end || *scanner->at == '\n' || *scanner->at == '\r';
}

static void skip_blanks(struct scanner *scanner)
{
    while (scanner->at < scanner->end) {
        if (looking_at(scanner, "//") || looking_at(scanner, "#")) {
            while (!at_line_end(scanner))
                scanner->at++;
        } else if (skip(scanner, "\r\n") || skip(scanner, "\n") || skip(scanner, "\r")) {
            scanner->line++;
        } else if (!skip(scanner, " ") && !skip(scanner, "\t")) {
            break;
        }
    }
}

static bool skip_token(struct scanner *scanner, const char *text)
{
    skip_blanks(scanner);
    return skip(scanner, text);
}

static size_t skip_word(struct scanner *scanner)
{
    const char *start = scanner->at;
    while (scanner->at < scanner->end && !looking_at(scanner, "//") && *scanner->at &&
           (isalnum((unsigned char)*scanner->at) || strchr("_-+./", *scanner->at)))
        scanner->at++;
    return (size_t)(scanner->at - start);
}

static const char *read_word(struct scanner *scanner)
{
    skip_blanks(scanner);
    const char *start = scanner->at;
    int length = (int)skip_word(scanner);
    return length ? arena_format(scanner->config->arena, "%.*s", length, start) : NULL;
}

static const char *place_of(const struct scanner *scanner, const char *key)
{
    struct arena *arena = scanner->config->arena;
    return (scanner->name ? arena_format(arena, "%s:%u%s%s", scanner->name, scanner->line,
                                         *key ? ": " : "", key)
                          : arena_format(arena, "argument %s", key))
               ?: "";
}

static bool read_value(struct scanner *scanner, struct value *value, uint32_t depth);

static bool read_list(struct scanner *scanner, struct value *list, uint32_t depth)
{
    *list = (struct value){0};
    do {
        struct value item;
        if (depth >= MAX_NESTING || !read_value(scanner, &item, depth + 1))
            return false;
        value_append(list, item, scanner->config->arena);
    } while (skip_token(scanner, ","));
    return skip(scanner, "}");
}

static bool read_value(struct scanner *scanner, struct value *value, uint32_t depth)
{
    if (skip_token(scanner, "{"))
        return read_list(scanner, value, depth);
    *value = (struct value){.text = read_word(scanner)};
    return value->text != NULL;
}

/* A list gives several parameters, and anything else one. */
static bool read_parameters(struct scanner *scanner, struct value *parameters)
{
    struct value inside;
    if (!read_value(scanner, &inside, 0))
        return false;
    if (inside.text)
        value_append(parameters, inside, scanner->config->arena);
    else
        *parameters = inside;
    return skip_token(scanner, ")");
}

static int rest_of_line(const struct scanner *scanner)
{
    struct scanner ahead = *scanner;
    while (!at_line_end(&ahead) && ahead.at - scanner->at < 40)
        ahead.at++;
    return (int)(ahead.at - scanner->at);
}

static bool read_assignment(struct scanner *scanner)
{
    struct settings *config = scanner->config;
    const char *key = read_word(scanner);
    const char *place = place_of(scanner, key ?: "");
    if (!key || !skip_token(scanner, "="))
        return settings_fail(config, place, "expected 'name = value;', or a comment after //");
    struct value value;
    struct value parameters = {0};
    if (!read_value(scanner, &value, 0))
        return settings_fail(
            config, place,
            "expected a number, a bare word, or a {list} at most %d deep, before '%.*s'",
            MAX_NESTING, rest_of_line(scanner), scanner->at);
    if (skip(scanner, "(") && !read_parameters(scanner, &parameters))
        return settings_fail(config, place,
                             "BookSim takes one value in parentheses; write several as ({a,b})");
    uint32_t line = scanner->line;
    /* Accelerator simulators end a statement with the line. */
    if (!skip_token(scanner, ";") && scanner->line == line && scanner->at < scanner->end)
        return settings_fail(
            config, place, "expected ; after the value%s",
            looking_at(scanner, ",") ? " (decimals take a point, and lists take braces)" : "");
    const char *parameter_key = arena_format(config->arena, "%s()", key);
    settings_put(config, key, value, place);
    if (parameter_key && (parameters.count || settings_find(config, parameter_key)))
        settings_put(config, parameter_key, parameters, place);
    return settings_ok(config);
}

static struct scanner start_scanner(struct settings *config, struct file file)
{
    struct scanner scanner = {config, file.name, file.text, file.text + file.length, 1};
    skip(&scanner, "\xef\xbb\xbf");
    skip_token(&scanner, "[config]");
    skip_blanks(&scanner);
    return scanner;
}

bool booksim_recognizes(struct file file)
{
    struct scanner scanner = start_scanner(NULL, file);
    return skip_word(&scanner) && skip_token(&scanner, "=");
}

bool booksim_read(struct settings *config, struct file file)
{
    if (memchr(file.text, 0, file.length))
        return settings_fail(config, file.name, "holds NUL bytes; save it as UTF-8 text");
    struct scanner scanner = start_scanner(config, file);
    if (scanner.at == scanner.end)
        return settings_fail(config, file.name ?: "argument", "the description is empty");
    while (scanner.at < scanner.end && (skip(&scanner, ";") || read_assignment(&scanner)))
        skip_blanks(&scanner);
    return settings_ok(config);
}
