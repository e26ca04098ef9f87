#pragma once

#include "flitloom.h"

/* Both fill `error` and return false, for `return fail(...)`. */
bool fail(flitloom_error *error, flitloom_code code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

static inline bool fail_memory(flitloom_error *error)
{
    fail(error, FLITLOOM_NO_MEMORY, "out of memory");
    return false;
}
