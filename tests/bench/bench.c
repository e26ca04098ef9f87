/* bench FLITLOOM BASE.cfg [BOOKSIM]: whole-process CPU time on one thread, side by side. */
#include <jansson.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { REPEATS = 3, RTL = 1, BOOKSIM = 2, BOTH = RTL | BOOKSIM };

#define FATTREE "topology=fattree routing_function=nca n=3 "
#define FLY "topology=fly routing_function=dest_tag "

static const struct bench_case {
    const char *name, *settings;
    unsigned period; /* half the cycles */
    unsigned peers;  /* the largest take the peers too long */
} cases[] = {
    {"8x8 mesh, 0.02", "injection_rate=0.02", 100000, BOTH},
    {"8x8 mesh, 0.2", "injection_rate=0.2", 20000, BOTH},
    {"8x8 mesh, 0.35", "injection_rate=0.35", 10000, BOTH},
    {"8x8 mesh, 0.3, 1 flit", "injection_rate=0.3 packet_size=1", 8000, BOTH},
    {"32x32 mesh, 0.05", "injection_rate=0.05 k=32", 1000, BOTH},
    {"8x8 torus, 0.3", "injection_rate=0.3 topology=torus routing_function=dim_order", 15000, BOTH},
    {"2-ary 6-fly, 0.3", FLY "injection_rate=0.3 k=2 n=6", 15000, BOTH},
    {"4-ary 3-tree, 0.4", FATTREE "injection_rate=0.4 k=4", 15000, BOTH},
    {"8-ary 3-tree, 0.3", FATTREE "injection_rate=0.3 k=8", 2000, BOTH},
    {"16-ary 3-tree, 0.3", FATTREE "injection_rate=0.3 k=16", 200, BOOKSIM},
    {"dragonfly 1,056, 0.3",
     "topology=dragonflynew routing_function=min k=4 n=1 num_vcs=2 vc_buf_size=256 "
     "injection_rate=0.3",
     1200, BOTH},
    {"8x8 mesh, saturated", "injection_rate=1.0", 5000, BOTH},
    {"8x8 mesh, 0.2, 16 VCs", "injection_rate=0.2 num_vcs=16", 10000, BOTH},
    {"6x6x6 mesh, 0.2, 3 VCs",
     "injection_rate=0.2 k=6 n=3 num_vcs=3 packet_size=20 routing_delay=0 "
     "vc_allocator=separable_input_first sw_allocator=separable_input_first",
     5000, BOTH},
    {"128-port switch, 0.3", FLY "injection_rate=0.3 k=128 n=1", 20000, BOOKSIM},
    {"300-port switch, 0.3", FLY "injection_rate=0.3 k=300 n=1", 8000, BOOKSIM},
    {"316x316 mesh, 0.005", "injection_rate=0.005 k=316", 200, 0},
};

struct timing {
    double seconds, mebibytes;
    char *output;
};

static void give_up(const char *why, const char *what)
{
    fprintf(stderr, "bench: %s: %s\n", why, what);
    exit(1);
}

static struct timing timed(const char *program, const char *command, const char *config,
                           const char *settings, unsigned period)
{
    char line[1024];
    char *arguments[64] = {(char *)program, (char *)command};
    size_t count = command ? 2 : 1;
    snprintf(line, sizeof line, "%s sample_period=%u%s", settings, period,
             command ? " --json" : "");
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
    double cycles, flit_hops, latency, rtl_seconds;
    bool saturated;
};

static struct report flitloom(char **paths, const char *command, const char *settings,
                              unsigned period)
{
    struct timing timing = timed(paths[1], command, paths[2], settings, period);
    struct report report = {.seconds = timing.seconds, .mebibytes = timing.mebibytes};
    json_t *json = json_loads(timing.output, 0, NULL);
    const char *status = "";
    if (json_unpack(json, "{s:s, s:F, s:F, s:{s:F}, s?F}", "status", &status, "cycles",
                    &report.cycles, "flit_hops", &report.flit_hops, "latency", "mean",
                    &report.latency, "rtl_seconds", &report.rtl_seconds) ||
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
    struct report rtl = flitloom(paths, "check", c->settings, c->period / 20 + 50);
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
    struct timing theirs = timed(paths[3], NULL, paths[2], c->settings, c->period);
    double cycles = number_after(theirs.output, "Time taken is ");
    double latency = number_after(theirs.output, "Packet latency average = ");
    free(theirs.output);
    if (ours.cycles < 0.9 * cycles || (!ours.saturated && fabs(ours.latency / latency - 1) > 0.1))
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

int main(int count, char **paths)
{
    double log_sum = 0;
    double worst = INFINITY;
    unsigned compared = 0;
    if (count < 3)
        give_up("usage", "bench FLITLOOM BASE.cfg [BOOKSIM]");
    printf("%-24s %9s %14s %8s %10s %10s\n", "case, load", "CPU s", "M flit-hops/s", "MiB",
           "vs RTL", "vs BookSim");
    for (const struct bench_case *c = cases; c < cases + sizeof cases / sizeof *cases; c++) {
        struct report ours = {.seconds = INFINITY};
        for (int repeat = 0; repeat < REPEATS; repeat++) {
            struct report again = flitloom(paths, "run", c->settings, c->period);
            ours = again.seconds < ours.seconds ? again : ours;
        }
        double booksim = count > 3 && c->peers & BOOKSIM ? booksim_ratio(paths, c, ours) : 0;
        double rtl = c->peers & RTL ? rtl_ratio(paths, c, ours) : 0;
        printf("%-24s %9.3f %14.1f %8.1f", c->name, ours.seconds,
               ours.flit_hops / ours.seconds * 1e-6, ours.mebibytes);
        print_ratio(rtl);
        print_ratio(booksim);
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
    else
        puts("make bench BOOKSIM=path/to/booksim adds the last column.");
    return 0;
}
