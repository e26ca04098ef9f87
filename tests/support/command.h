/* Runs the flitloom program of the same build. */
#pragma once

#include "support.h"

#include <jansson.h>

/* Lasts until the next command. */
struct reply {
    int status;
    char *out, *err;
    json_t *json; /* NULL unless `out` is JSON */
};

const struct reply *flitloom(const char *arguments);
/* A dotted path into the reply's JSON; fails if there is nothing there. */
json_t *field(const struct reply *reply, const char *path);
