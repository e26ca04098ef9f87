#include "base/draft.h"

#include "base/error.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_io(const struct draft *draft, flitloom_error *error)
{
    return fail(error, FLITLOOM_IO, "%s: %s", draft->path, strerror(errno));
}

bool draft_open(struct draft *draft, const char *path, flitloom_error *error)
{
    struct stat status;
    bool exists = stat(path, &status) == 0;
    bool direct = exists && !S_ISREG(status.st_mode);
    /* A symbolic link stays, and its target is replaced. */
    *draft = (struct draft){.path = exists && !direct ? realpath(path, NULL) : strdup(path)};
    if (!draft->path)
        return fail_memory(error);
    if (exists && access(path, W_OK))
        return fail_io(draft, error);
    if (!direct &&
        asprintf(&draft->temporary, "%s.%d-%p.part", draft->path, getpid(), (void *)draft) < 0) {
        draft->temporary = NULL;
        return fail_memory(error);
    }
    draft->stream = direct ? fopen(path, "w") : fopen(draft->temporary, "wx");
    return draft->stream || fail_io(draft, error);
}

bool draft_write(struct draft *draft, const void *bytes, size_t count, flitloom_error *error)
{
    return fwrite(bytes, 1, count, draft->stream) == count || fail_io(draft, error);
}

bool draft_commit(struct draft *draft, flitloom_error *error)
{
    bool written = !ferror(draft->stream);
    written &= fclose(draft->stream) == 0;
    draft->stream = NULL;
    if (!written || (draft->temporary && rename(draft->temporary, draft->path)))
        return fail_io(draft, error);
    free(draft->temporary);
    draft->temporary = NULL;
    return true;
}

void draft_close(struct draft *draft)
{
    if (draft->stream)
        fclose(draft->stream);
    if (draft->temporary)
        unlink(draft->temporary);
    free(draft->temporary);
    free(draft->path);
}
