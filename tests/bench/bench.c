/* bench FLITLOOM BASE.cfg [BOOKSIM]: whole-process CPU time on one thread, side by side. */
#include "cases.h"

#include <jansson.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { REPEATS = 3 };

struct timing {
    double seconds, mebibytes;
    char *output;
};

static void give_up(const char *why, const char *what)
{
    fprintf(stderr, "bench: %s: %s\n", why, what);
    exit(1);
}

/* `command` and `config` may be NULL; `line` holds the other arguments, and is cut up. */
static struct timing timed(const char *program, const char *command, const char *config, char *line)
{
    char *arguments[64] = {(char *)program};
    size_t count = 1;
    if (command)
        arguments[count++] = (char *)command;
    if (config)
        arguments[count++] = (char *)config;
    for (char *word = strtok(line, " "); word; word = strtok(NULL, " "))
        arguments[count++] = word;
    FILE *output = tmpfile();
    pid_t process = output ? fork() : -1;
    if (process == 0) {
        dup2(fileno(output), STDOUT_FILENO);
        execvp(program, arguments);
        _exit(127);
    }
    struct rusage usage;
    struct timing timing = {0};
    size_t size = 0;
    if (process < 0 || wait4(process, NULL, 0, &usage) < 0 || fseek(output, 0, SEEK_SET) ||
        getdelim(&timing.output, &size, '\0', output) < 0)
        give_up("no output from", program);
    fclose(output);
    timing.seconds = (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                     (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e-6;
    timing.mebibytes = (double)usage.ru_maxrss / 1024;
    return timing;
}

struct report {
    double seconds, mebibytes;
    double cycles, flit_hops, crossings, latency, rtl_seconds;
    bool saturated;
};

static struct report flitloom(char **paths, const char *command, const struct bench_case *c,
                              unsigned period)
{
    char line[1024];
    if (c->fabric)
        snprintf(line, sizeof line, "%s run.warmup=%u run.cycles=%u --json", c->fabric, period,
                 period);
    else
        snprintf(line, sizeof line, "%s sample_period=%u --json", c->settings, period);
    struct timing timing = timed(paths[1], command, c->fabric ? NULL : paths[2], line);
    struct report report = {.seconds = timing.seconds, .mebibytes = timing.mebibytes};
    json_t *json = json_loads(timing.output, 0, NULL);
    const char *status = "";
    if (json_unpack(json, "{s:s, s:F, s:F, s:F, s:{s:F}, s?F}", "status", &status, "cycles",
                    &report.cycles, "flit_hops", &report.flit_hops, "element_crossings",
                    &report.crossings, "latency", "mean", &report.latency, "rtl_seconds",
                    &report.rtl_seconds) ||
        !strcmp(status, "mismatch") || !strcmp(status, "deadlock"))
        give_up("flitloom failed", timing.output);
    report.saturated = !strcmp(status, "saturated");
    json_decref(json);
    free(timing.output);
    return report;
}

/* The Verilog is timed on a shorter run of the same case, and compared by flit-hops a second. */
static double rtl_ratio(char **paths, const struct bench_case *c, struct report ours)
{
    struct report rtl = flitloom(paths, "check", c, c->period / 20 + 50);
    return ours.flit_hops / ours.seconds / (rtl.flit_hops / rtl.rtl_seconds);
}

static double number_after(const char *output, const char *label)
{
    const char *last = NULL;
    for (const char *at = output; (at = strstr(at, label)); at++)
        last = at;
    if (!last)
        give_up("BookSim did not print", label);
    return strtod(last + strlen(label), NULL);
}

static double booksim_ratio(char **paths, const struct bench_case *c, struct report ours)
{
    char line[1024];
    snprintf(line, sizeof line, "%s sample_period=%u", c->settings, c->period);
    struct timing theirs = timed(paths[3], NULL, paths[2], line);
    double cycles = number_after(theirs.output, "Time taken is ");
    double latency = number_after(theirs.output, "Packet latency average = ");
    free(theirs.output);
    if (ours.cycles < 0.9 * cycles ||
        (!ours.saturated && !c->fabric && fabs(ours.latency / latency - 1) > 0.1))
        give_up("the two did different work", c->name);
    return theirs.seconds / ours.seconds;
}

static void print_ratio(double ratio)
{
    if (ratio > 0)
        printf(" %9.0fx", ratio);
    else
        printf(" %10s", "-");
}

/* `paths` are main's arguments. */
static void print_table(char **paths, const char *title, const struct bench_case *cases,
                        size_t count)
{
    double log_sum = 0;
    double worst = INFINITY;
    unsigned compared = 0;
    printf("%-26s %7s %14s %8s %10s %10s\n", title, "CPU s", "M flit-hops/s", "MiB", "vs RTL",
           "vs BookSim");
    for (const struct bench_case *c = cases; c < cases + count; c++) {
        struct report ours = {.seconds = INFINITY};
        for (int repeat = 0; repeat < REPEATS; repeat++) {
            struct report again = flitloom(paths, "run", c, c->period);
            ours = again.seconds < ours.seconds ? again : ours;
        }
        double booksim = paths[3] && c->peers & BOOKSIM ? booksim_ratio(paths, c, ours) : 0;
        double rtl = c->peers & RTL ? rtl_ratio(paths, c, ours) : 0;
        printf("%-26s %7.3f %14.1f %8.1f", c->name, ours.seconds,
               ours.flit_hops / ours.seconds * 1e-6, ours.mebibytes);
        print_ratio(rtl);
        print_ratio(booksim);
        if (ours.crossings > 0)
            printf("   %.0f M element crossings/s", ours.crossings / ours.seconds * 1e-6);
        putchar('\n');
        fflush(stdout);
        if (booksim > 0) {
            log_sum += log(booksim);
            worst = fmin(worst, booksim);
            compared++;
        }
    }
    if (compared)
        printf("Against BookSim: geometric mean %.0fx, worst %.0fx\n", exp(log_sum / compared),
               worst);
    putchar('\n');
}

int main(int count, char **paths)
{
    if (count < 3)
        give_up("usage", "bench FLITLOOM BASE.cfg [BOOKSIM]");
    print_table(paths, "routers, load", router_cases, sizeof router_cases / sizeof *router_cases);
    print_table(paths, "other switches, load", switch_cases,
                sizeof switch_cases / sizeof *switch_cases);
    if (count == 3)
        puts("make bench BOOKSIM=path/to/booksim adds the last column.");
    return 0;
}
