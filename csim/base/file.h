#pragma once

#include "base/arena.h"
#include "flitloom.h"

/* A file's name and whole contents, which a NUL follows. */
struct file {
    const char *name;
    const char *text;
    size_t length;
};

/* Refuses more than `limit` bytes. */
bool file_read(struct file *file, const char *path, size_t limit, struct arena *arena,
               flitloom_error *error);
