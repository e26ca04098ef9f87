#include "base/file.h"

#include "base/error.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool file_read(struct file *file, const char *path, size_t limit, struct arena *arena,
               flitloom_error *error)
{
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return fail(error, FLITLOOM_IO, "%s: %s", path, strerror(errno));
    /* A pipe has no size to ask for; pages that stay unread cost nothing. */
    char *buffer = malloc(limit + 1);
    size_t length = buffer ? fread(buffer, 1, limit + 1, stream) : 0;
    int cause = ferror(stream) ? errno : 0;
    fclose(stream);
    char *text = buffer ? arena_alloc(arena, length + 1, 1) : NULL;
    if (text)
        memcpy(text, buffer, length);
    free(buffer);
    if (!text)
        return fail_memory(error);
    if (cause)
        return fail(error, FLITLOOM_IO, "%s: %s", path, strerror(cause));
    if (length > limit)
        return fail(error, FLITLOOM_INVALID, "%s: larger than the limit of %zu MiB", path,
                    limit >> 20);
    *file = (struct file){path, text, length};
    return true;
}
