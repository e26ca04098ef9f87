/* The forms that every command prints in. */
#include "cli/cli.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

enum exit_status report_error(const flitloom_error *error)
{
    progress_clear();
    if (!interrupted())
        fprintf(stderr, "flitloom: %s\n", error->text);
    return EXIT_BAD_INPUT;
}

void report_json(json_t *object)
{
    json_dumpf(object, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    putchar('\n');
    json_decref(object);
}

void report_row(const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    printf("%-14s ", label);
    vprintf(format, arguments);
    putchar('\n');
    va_end(arguments);
}

json_t *json_count(uint64_t count)
{
    return json_integer((json_int_t)count);
}

/* A string, since many readers keep only 53 bits of a number. */
json_t *json_digest(uint64_t digest)
{
    return json_sprintf("%016" PRIx64, digest);
}
