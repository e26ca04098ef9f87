#include "cli/cli.h"

#include <errno.h>
#include <getopt.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_THREADS = 4096 };

static const struct command *const commands[] = {&run_command,      &check_command, &info_command,
                                                 &circuits_command, &list_command,  NULL};

static const struct {
    struct option option;
    unsigned needs;
    const char *usage, *help;
} flags[] = {
    {{"json", no_argument, NULL, 'j'}, 0, "--json", "print one JSON object"},
    {{"wave", required_argument, NULL, 'w'}, TAKES_WAVE, "--wave FILE.vcd", "record every link"},
    {{"rtl", required_argument, NULL, 'r'},
     TAKES_RTL,
     "--rtl DIR",
     "take the Verilog from DIR, a changed copy of rtl/"},
    {{"output", required_argument, NULL, 'o'},
     TAKES_STEPS,
     "-o FILE",
     "write the final settings, for $readmemh"},
    {{"threads", required_argument, NULL, 't'},
     TAKES_FABRIC,
     "--threads N",
     "use at most N cores: the model needs one, a Verilog build more"},
    {{"help", no_argument, NULL, 'h'}, 0, "--help", "print this"},
};
enum { FLAG_COUNT = sizeof flags / sizeof *flags };

static void print_usage(FILE *stream)
{
    fputs("Usage: flitloom COMMAND [FABRIC] [key=value ...] [options]\n\n"
          "Switch fabrics as a cycle-accurate C model and as Verilog.\n\n",
          stream);
    for (const struct command *const *command = commands; *command; command++)
        fprintf(stream, "  %-9s %s\n", (*command)->name, (*command)->summary);
    fputs("\nTry 'flitloom run mesh traffic.load=0.3', or 'flitloom COMMAND --help'.\n"
          "Exit status: 0 done, 1 mismatch or deadlock, 2 bad usage or input.\n",
          stream);
}

static void print_help(const struct command *command)
{
    bool takes_fabric = command->takes & TAKES_FABRIC;
    printf("Usage: flitloom %s%s [options]\n\n%s\n\n", command->name,
           takes_fabric ? " FABRIC [key=value ...]" : "", command->details);
    if (takes_fabric)
        puts("FABRIC is a name from 'flitloom list', a YAML description or a BookSim "
             "configuration.\n"
             "key=value overrides a setting; 'flitloom info FABRIC' shows them all.\n");
    for (size_t at = 0; at < FLAG_COUNT; at++)
        if (!(flags[at].needs & ~command->takes))
            printf("  %-16s %s\n", flags[at].usage, flags[at].help);
}

static enum exit_status refuse(const struct command *command, const char *problem,
                               const char *argument)
{
    fprintf(stderr, "flitloom: %s%s; see 'flitloom %s --help'\n", problem, argument, command->name);
    return EXIT_BAD_INPUT;
}

static bool parse_threads(const char *text, uint32_t *threads)
{
    char *end = NULL;
    long count = strtol(text, &end, 10);
    *threads = (uint32_t)count;
    return !*end && count >= 1 && count <= MAX_THREADS;
}

static enum exit_status run_on_fabric(const struct command *command, const struct options *options)
{
    flitloom_error error;
    flitloom_fabric *fabric = flitloom_fabric_open(options->fabric, options->overrides, &error);
    if (!fabric)
        return report_error(&error);
    enum exit_status status = command->run(fabric, options);
    flitloom_fabric_close(fabric);
    return status;
}

/* `arguments` start with the command's name; `words` has room for them all twice. */
static enum exit_status parse_and_run(const struct command *command, int count, char **arguments,
                                      const char **words)
{
    struct option known[FLAG_COUNT + 1] = {0};
    for (size_t at = 0, used = 0; at < FLAG_COUNT; at++)
        if (!(flags[at].needs & ~command->takes))
            known[used++] = flags[at].option;
    struct options options = {.threads = (uint32_t)sysconf(_SC_NPROCESSORS_ONLN),
                              .overrides = words + 1,
                              .steps = words + count + 1};
    size_t step_count = 0;
    size_t word_count = 0;
    for (int flag;
         (flag = getopt_long(count, arguments, command->takes & TAKES_STEPS ? "-:ho:" : "-:h",
                             known, NULL)) != -1;) {
        if (flag == 1 && command->takes & TAKES_STEPS && word_count && !strchr(optarg, '=')) {
            options.steps[step_count++] = optarg;
        } else if (flag == 'o') {
            options.output = optarg;
        } else if (flag == 1) {
            words[word_count++] = optarg;
        } else if (flag == 'j') {
            options.json = true;
        } else if (flag == 'w') {
            options.wave = optarg;
        } else if (flag == 'r') {
            options.rtl = optarg;
        } else if (flag == 't') {
            if (!parse_threads(optarg, &options.threads))
                return refuse(command, "--threads takes a number from 1 to 4096, not ", optarg);
        } else if (flag == 'h') {
            print_help(command);
            return EXIT_DONE;
        } else {
            char letter[] = {'-', (char)optopt, '\0'};
            return flag == ':' ? refuse(command, "a value must follow ", arguments[optind - 1])
                               : refuse(command, "unknown option ",
                                        optopt && strncmp(arguments[optind - 1], "--", 2) != 0
                                            ? letter
                                            : arguments[optind - 1]);
        }
    }
    while (optind < count)
        words[word_count++] = arguments[optind++];
    options.fabric = words[0];
    /* A forgotten file name would otherwise turn the next argument into one. */
    const char *suffix = options.wave ? strrchr(options.wave, '.') : NULL;
    if (options.wave && strncmp(options.wave, "/dev/", 5) != 0 &&
        (!suffix || strcasecmp(suffix, ".vcd") != 0))
        return refuse(command, "--wave takes a name that ends in .vcd, not ", options.wave);
    if (!(command->takes & TAKES_FABRIC))
        return options.fabric ? refuse(command, "unexpected argument ", options.fabric)
                              : command->run(NULL, &options);
    return options.fabric ? run_on_fabric(command, &options) : refuse(command, "name a fabric", "");
}

static enum exit_status dispatch(int count, char **arguments)
{
    const char *name = count > 1 ? arguments[1] : "";
    for (const struct command *const *command = commands; *command; command++)
        if (!strcmp(name, (*command)->name)) {
            const char **words = calloc(2 * (size_t)count, sizeof *words);
            enum exit_status status = words
                                          ? parse_and_run(*command, count - 1, arguments + 1, words)
                                          : refuse(*command, "out of memory", "");
            free(words);
            return status;
        }
    if (!strcmp(name, "--version")) {
        puts("flitloom " FLITLOOM_VERSION);
        return EXIT_DONE;
    }
    bool asked = !strcmp(name, "--help") || !strcmp(name, "-h") || !strcmp(name, "help");
    if (!asked && *name)
        fprintf(stderr, "flitloom: unknown command %s\n\n", name);
    print_usage(asked ? stdout : stderr);
    return asked ? EXIT_DONE : EXIT_BAD_INPUT;
}

int main(int count, char **arguments)
{
    enum exit_status status = dispatch(count, arguments);
    if (interrupted()) {
        signal(interrupted(), SIG_DFL);
        raise(interrupted());
    }
    if (fflush(stdout) || ferror(stdout)) {
        fprintf(stderr, "flitloom: standard output: %s\n", strerror(errno));
        return EXIT_BAD_INPUT;
    }
    return (int)status;
}
