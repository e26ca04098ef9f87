#include "lockstep/jobs.h"

#include "base/error.h"
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdarg.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_PARALLEL = 64, MAX_LOG_BYTES = 64 << 20 };

void job_add(struct job *job, ...)
{
    va_list arguments;
    va_start(arguments, job);
    for (const char *next;
         (next = va_arg(arguments, const char *)) && job->count + 1 < MAX_ARGUMENTS;)
        job->arguments[job->count++] = next;
    va_end(arguments);
}

static bool start(const struct job *job, pid_t *process, flitloom_error *error)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, job->log,
                                     O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    posix_spawn_file_actions_addchdir_np(&actions, job->folder);
    int cause = posix_spawnp(process, job->arguments[0], &actions, NULL,
                             (char *const *)job->arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return !cause || fail(error, FLITLOOM_IO,
                          "cannot run %s: %s; check needs Verilator 5 and a C++ compiler (Debian: "
                          "verilator g++)",
                          job->arguments[0], strerror(cause));
}

static bool finish(const struct job *job, pid_t process, flitloom_error *error)
{
    int status = 0;
    while (waitpid(process, &status, 0) < 0 && errno == EINTR)
        continue;
    if (WIFEXITED(status) && WEXITSTATUS(status) == 0)
        return true;
    struct arena arena = {0};
    struct file log = {.text = ""};
    file_read(&log, job->log, MAX_LOG_BYTES, &arena, error);
    fail(error, FLITLOOM_INVALID, "%s failed to build the Verilog:\n%s", job->arguments[0],
         strstr(log.text, "%Error") ?: log.text);
    arena_free(&arena);
    return false;
}

bool jobs_run(const struct job *jobs, uint32_t count, uint32_t parallel, flitloom_error *error)
{
    pid_t processes[MAX_PARALLEL] = {0};
    flitloom_error later;
    bool ok = true;
    parallel = min_u32(max_u32(parallel, 1), MAX_PARALLEL);
    for (uint32_t started = 0, finished = 0; finished < started || (ok && started < count);) {
        if (ok && started < count && started - finished < parallel) {
            ok = start(&jobs[started], &processes[started % MAX_PARALLEL], error);
            started += ok;
        } else {
            ok &= finish(&jobs[finished], processes[finished % MAX_PARALLEL], ok ? error : &later);
            finished++;
        }
    }
    return ok;
}
