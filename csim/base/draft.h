/* A file that is written beside its place and moved there once whole, so that a failure leaves
 * what was there. A device or a pipe is written directly. */
#pragma once

#include "flitloom.h"

#include <stdio.h>

struct draft {
    FILE *stream;
    char *path;
    char *temporary; /* NULL when writing directly */
};

bool draft_open(struct draft *draft, const char *path, flitloom_error *error);
bool draft_write(struct draft *draft, const void *bytes, size_t count, flitloom_error *error);
bool draft_commit(struct draft *draft, flitloom_error *error);
/* Releases the draft, and drops it unless committed. */
void draft_close(struct draft *draft);
