#include "support.h"

#include <ftw.h>
#include <math.h>

void check_near(double value, double expected, double tolerance, const char *name, const char *file,
                int line)
{
    if (fabs(value - expected) <= tolerance)
        return;
    print_error("%s is %.9g, not within %.3g of %.9g\n", name, value, tolerance, expected);
    _fail(file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (strstr(text, part))
        return;
    print_error("\"%s\" does not contain \"%s\"\n", text, part);
    _fail(file, line);
}

const char *text(const char *format, ...)
{
    static char buffers[64][2048];
    static unsigned next;
    char *buffer = buffers[next++ % COUNT_OF(buffers)];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(buffer, sizeof *buffers, format, arguments);
    va_end(arguments);
    assert_in_range(length, 0, sizeof *buffers - 1);
    return buffer;
}

const char *const *words(const char *line)
{
    static char copy[2048];
    static const char *list[128];
    size_t count = 0;
    snprintf(copy, sizeof copy, "%s", line);
    for (char *word = strtok(copy, " "); word; word = strtok(NULL, " "))
        list[count++] = word;
    list[count] = NULL;
    return list;
}

flitloom_fabric *open_fabric(const char *line)
{
    flitloom_error error;
    const char *const *list = words(line);
    flitloom_fabric *fabric = flitloom_fabric_open(list[0], list + 1, &error);
    if (!fabric)
        fail_msg("%s: %s", line, error.text);
    return fabric;
}

flitloom_fabric *parse_fabric(const char *name, const char *description, const char *overrides)
{
    flitloom_error error;
    flitloom_fabric *fabric =
        flitloom_fabric_parse(name, description, strlen(description), words(overrides), &error);
    if (!fabric)
        fail_msg("%s", error.text);
    return fabric;
}

const char *refusal(const char *name, const char *description, const char *overrides)
{
    flitloom_error error;
    if (flitloom_fabric_parse(name, description, strlen(description), words(overrides), &error))
        fail_msg("accepted: %s %s", description, overrides);
    assert_int_equal(error.code, FLITLOOM_INVALID);
    return text("%s", error.text);
}

const char *setting(const flitloom_fabric *fabric, const char *key)
{
    const char *name = NULL;
    const char *value = NULL;
    for (size_t at = 0; flitloom_fabric_setting(fabric, at, &name, &value); at++)
        if (!strcmp(name, key))
            return value;
    return "unset";
}

flitloom_sim *open_sim(const flitloom_fabric *fabric, unsigned flags)
{
    flitloom_error error;
    flitloom_sim *sim = flitloom_sim_open(fabric, flags, &error);
    if (!sim)
        fail_msg("%s", error.text);
    return sim;
}

void advance(flitloom_sim *sim, uint64_t cycles)
{
    flitloom_error error;
    if (!flitloom_sim_advance(sim, cycles, &error))
        fail_msg("%s", error.text);
}

struct outcome run_fabric(flitloom_fabric *fabric)
{
    flitloom_sim *sim = open_sim(fabric, 0);
    advance(sim, UINT64_MAX);
    struct outcome outcome = {flitloom_sim_status(sim), flitloom_sim_cycle(sim),
                              flitloom_sim_results(sim)};
    flitloom_sim_close(sim);
    flitloom_fabric_close(fabric);
    return outcome;
}

struct outcome run(const char *line)
{
    return run_fabric(open_fabric(line));
}

uint32_t roll(struct dice *dice, uint32_t least, uint32_t most)
{
    return least +
           hash_below((uint32_t)hash_pair(hash_mix(dice->seed), dice->count++), most - least + 1);
}

const char *random_router(struct dice *dice, uint32_t least_vcs, uint32_t most_vcs,
                          uint32_t *most_flits)
{
    static const char *const flows[] = {"wormhole", "cut-through", "store-and-forward", "wormhole"};
    static const char *const allocators[] = {"islip", "separable"};
    static const uint32_t buffers[] = {1, 2, 3, 4, 5, 7, 8, 13, 16, 300};
    static const uint32_t widths[] = {1, 7, 32, 33, 64, 100};
    const struct {
        const char *key;
        uint32_t least, most;
    } numbers[] = {
        {"vcs", least_vcs, most_vcs}, {"vc_iterations", 1, 3},  {"switch_iterations", 1, 3},
        {"routing_delay", 0, 3},      {"vc_alloc_delay", 1, 3}, {"switch_alloc_delay", 1, 2},
        {"traversal_delay", 0, 2},    {"credit_delay", 0, 3},   {"wait_for_tail_credit", 0, 1},
    };
    uint32_t flow = roll(dice, 0, 3);
    uint32_t buffer = PICK(dice, buffers);
    *most_flits = flow % 3 ? min_u32(buffer, 12) : 12;
    const char *line = text("router.flow_control=%s router.buffer=%u traffic.packet=[1,%u,%u]",
                            flows[flow], buffer, (*most_flits + 1) / 2, *most_flits);
    line = text("%s router.vc_allocator=%s", line, PICK(dice, allocators));
    line = text("%s router.switch_allocator=%s", line, PICK(dice, allocators));
    line = text("%s router.data_bits=%u", line, PICK(dice, widths));
    for (size_t at = 0; at < COUNT_OF(numbers); at++)
        line = text("%s router.%s=%u", line, numbers[at].key,
                    roll(dice, numbers[at].least, numbers[at].most));
    return line;
}

const char *random_topology(struct dice *dice, uint32_t index)
{
    uint32_t a = roll(dice, 2, 4);
    uint32_t b = roll(dice, 1, 3);
    uint32_t local = roll(dice, 1, 2);
    uint32_t latency = roll(dice, 1, 3);
    const char *shapes[] = {
        text("mesh topology.dims=[%u,%u,2] topology.concentration=%u "
             "topology.link_latencies=[[0,1,7]]",
             a, b, local),
        text("torus topology.dims=[%u,%u] topology.concentration=%u", a + 2, b, local),
        text("fattree topology.k=%u topology.n=%u", a, a == 2 ? 3 : 2),
        text("fly topology.k=%u topology.n=%u", a, b),
        text("flatfly topology.k=%u topology.n=2 topology.concentration=%u", a, b),
        text("dragonfly topology.p=%u topology.a=%u topology.h=%u topology.global_latency=9", local,
             b, a - 1),
        "mvs100-16",
    };
    return text("%s topology.latency=%u topology.endpoint_latency=%u",
                shapes[index % COUNT_OF(shapes)], latency, roll(dice, 1, 2));
}

static char scratch_folder[] = "/tmp/flitloom-test-XXXXXX";

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_scratch(void)
{
    nftw(scratch_folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name)
{
    static bool made;
    if (!made) {
        assert_non_null(mkdtemp(scratch_folder));
        atexit(remove_scratch);
        made = true;
    }
    return text("%s/%s", scratch_folder, name);
}

void write_text(const char *path, const char *contents)
{
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(contents, file);
    assert_int_equal(fclose(file), 0);
}

char *read_text(const char *path)
{
    char *contents = NULL;
    size_t size = 0;
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    if (getdelim(&contents, &size, '\0', file) < 0)
        contents[0] = '\0';
    fclose(file);
    return contents;
}
