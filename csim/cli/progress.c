/* What a long command does for the person waiting: say how far it is, and stop when asked. */
#include "cli/cli.h"

#include <inttypes.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static bool line_shown;
static volatile sig_atomic_t caught;

void progress_say(const char *format, ...)
{
    if (!isatty(STDERR_FILENO))
        return;
    va_list arguments;
    va_start(arguments, format);
    fputs("\r\033[K", stderr);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    line_shown = true;
}

void progress_cycles(uint64_t cycle, uint64_t total)
{
    static time_t last;
    time_t now = time(NULL);
    if (last && now != last)
        progress_say("cycle %" PRIu64 " of %" PRIu64 "%s", cycle, total,
                     cycle > total ? ", emptying" : "");
    last = now;
}

void progress_clear(void)
{
    if (line_shown)
        fputs("\r\033[K", stderr);
    line_shown = false;
}

static void note_signal(int number)
{
    caught = number;
}

void catch_interrupts(void)
{
    /* A second interrupt ends the process at once. */
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = (int)SA_RESETHAND};
    const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t at = 0; at < sizeof numbers / sizeof *numbers; at++) {
        /* Under nohup, a hang-up stays ignored. */
        struct sigaction old;
        if (sigaction(numbers[at], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(numbers[at], &action, NULL);
    }
}

int interrupted(void)
{
    return caught;
}
