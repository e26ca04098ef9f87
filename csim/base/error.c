#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

bool fail(flitloom_error *error, flitloom_code code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error->code = code;
    vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
    /* Messages quote users' files, and must not drive a terminal. */
    for (char *c = error->text; *c; c++)
        if (((unsigned char)*c < ' ' && *c != '\n') || *c == 0x7f)
            *c = '?';
    return false;
}
