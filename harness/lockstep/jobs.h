/* Runs other programs, without a shell. */
#pragma once

#include "base/arena.h"
#include "flitloom.h"

enum { MAX_ARGUMENTS = 256 };

struct job {
    const char *folder; /* to run in */
    const char *log;    /* takes its output and its errors */
    const char *arguments[MAX_ARGUMENTS];
    uint32_t count;
};

/* Appends the arguments up to a NULL. */
void job_add(struct job *job, ...) __attribute__((sentinel));

/* Runs up to `parallel` at a time. A failure quotes the log of the job that failed. */
bool jobs_run(const struct job *jobs, uint32_t count, uint32_t parallel, flitloom_error *error);
