/* BookSim's keys, with its defaults, in our terms. */
#include "formats/booksim.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

struct translation {
    struct settings *from, *to;
    uint32_t k, n, tile;
    bool digits_fit; /* BookSim's tornado and neighbor count endpoints in base k * xr */
};

/* Messages about `ours` then point at the line of `theirs`. */
static void put(struct translation *t, const char *ours, const char *theirs, struct value value)
{
    const struct setting *source = settings_find(t->from, theirs);
    settings_put(t->to, ours, value,
                 source ? source->place
                        : arena_format(t->to->arena, "%s: the default %s", t->from->name, theirs));
}

__attribute__((format(printf, 4, 5))) static void
put_text(struct translation *t, const char *ours, const char *theirs, const char *format, ...)
{
    char text[48];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    put(t, ours, theirs, (struct value){.text = arena_format(t->to->arena, "%s", text)});
}

/* Our own reader checks the value. */
static void copy(struct translation *t, const char *ours, const char *theirs, const char *fallback)
{
    const struct setting *source = settings_find(t->from, theirs);
    put(t, ours, theirs, source ? source->value : (struct value){.text = fallback});
}

/* A key that takes a value for each traffic class; there is one class. */
static void unwrap_class(struct translation *t, const char *key)
{
    struct setting *setting = settings_find(t->from, key);
    if (!setting || setting->value.text)
        return;
    if (setting->value.count > 1)
        settings_reject(t->from, key,
                        "gives values for several traffic classes, and flitloom models one%s",
                        strstr(key, "size") ? "; write a mix of sizes as {{1,5}}" : "");
    setting->value = setting->value.items[0];
}

/* The parameters in "word({a,b})", no more than `most` of them. */
static struct value parameters(struct translation *t, const char *key, uint32_t most)
{
    const struct setting *setting = settings_find(t->from, key);
    if (setting && setting->value.count > most)
        settings_reject(t->from, key, "flitloom models at most %u parameters here", most);
    struct value given = {0};
    if (setting)
        given = setting->value;
    return given;
}

static void require_routing(struct translation *t, struct choices names, const char *policy)
{
    if (!settings_find(t->from, "routing_function"))
        settings_reject(t->from, "routing_function", "is missing; use %s",
                        *(const char *const *)names.rows);
    settings_choice(t->from, "routing_function", 0, names);
    put_text(t, "routing.policy", "routing_function", "%s", policy);
}

static void translate_grid(struct translation *t, bool wraps)
{
    static const char *const routings[] = {"dim_order", "dor"};
    struct value dims = {0};
    for (uint32_t dimension = 0; dimension < t->n; dimension++)
        value_append(&dims, (struct value){.text = arena_format(t->to->arena, "%u", t->k)},
                     t->to->arena);
    put(t, "topology.dims", "k", dims);
    bool folded = settings_flag(t->from, "use_noc_latency", true) && wraps;
    put_text(t, "topology.latency", "use_noc_latency", "%d", folded ? 2 : 1);
    require_routing(t, CHOICES(routings), "dimension-order");
}

static void translate_mesh(struct translation *t)
{
    translate_grid(t, false);
}

static void translate_torus(struct translation *t)
{
    translate_grid(t, true);
}

static void copy_k_and_n(struct translation *t)
{
    copy(t, "topology.k", "k", "8");
    copy(t, "topology.n", "n", "2");
}

static void translate_fattree(struct translation *t)
{
    static const char *const routings[] = {"nca"};
    copy_k_and_n(t);
    require_routing(t, CHOICES(routings), "common-ancestor");
}

static void translate_fly(struct translation *t)
{
    static const char *const routings[] = {"dest_tag"};
    copy_k_and_n(t);
    require_routing(t, CHOICES(routings), "destination-tag");
}

static void translate_flatfly(struct translation *t)
{
    static const char *const routings[] = {"ran_min"};
    copy_k_and_n(t);
    copy(t, "topology.concentration", "c", "1");
    copy(t, "topology.row", "x", "8");
    copy(t, "topology.tile", "xr", "1");
    if (settings_u32(t->from, "yr", 1, 1, MAX_PORTS) != t->tile)
        settings_reject(t->from, "yr", "must equal xr");
    if (settings_u32(t->from, "y", 8, 1, MAX_ENDPOINTS) !=
        settings_u32(t->from, "x", 8, 1, MAX_ENDPOINTS))
        settings_reject(t->from, "y", "must equal x");
    if (settings_flag(t->from, "use_noc_latency", true)) {
        if (t->tile > 3)
            settings_reject(t->from, "xr", "above 3, flitloom models only use_noc_latency = 0");
        copy(t, "topology.pitch", "xr", "1");
    }
    t->digits_fit = t->n == 2 || t->tile == 1;
    require_routing(t, CHOICES(routings), "dimension-order");
}

static void translate_dragonfly(struct translation *t)
{
    static const char *const routings[] = {"min"};
    if (t->n != 1)
        settings_reject(t->from, "n", "must be 1 for a dragonfly");
    copy(t, "topology.k", "k", "8");
    put_text(t, "topology.latency", "topology", "10");
    put_text(t, "topology.global_latency", "topology", "100");
    /* BookSim's routes use VCs 0 and 1, however many there are. */
    put_text(t, "routing.class_vcs", "num_vcs", "1");
    t->digits_fit = false;
    require_routing(t, CHOICES(routings), "minimal");
}

static void translate_topology(struct translation *t)
{
    static const struct {
        const char *name, *kind;
        void (*translate)(struct translation *t);
    } topologies[] = {
        {"torus", "torus", translate_torus},
        {"mesh", "mesh", translate_mesh},
        {"fattree", "fattree", translate_fattree},
        {"fly", "fly", translate_fly},
        {"flatfly", "flatfly", translate_flatfly},
        {"dragonflynew", "dragonfly", translate_dragonfly},
    };
    uint32_t row = settings_choice(t->from, "topology", 0, CHOICES(topologies));
    t->k = settings_u32(t->from, "k", 8, 1, MAX_ENDPOINTS);
    t->n = settings_u32(t->from, "n", 2, 1, MAX_DIMENSIONS);
    t->tile = settings_u32(t->from, "xr", 1, 1, MAX_PORTS);
    t->digits_fit = t->tile == 1;
    if (topologies[row].translate != translate_flatfly &&
        settings_u32(t->from, "c", 1, 1, MAX_PORTS) != 1)
        settings_reject(
            t->from, "c",
            "BookSim applies it only to flatfly; for a mesh or torus, set topology.concentration");
    put_text(t, "topology.kind", "topology", "%s", topologies[row].kind);
    topologies[row].translate(t);
}

static void translate_allocator(struct translation *t, const char *theirs,
                                const char *their_parameters, const char *ours,
                                const char *our_iterations)
{
    static const char *const kinds[] = {"islip", "separable_input_first"};
    bool islip = settings_choice(t->from, theirs, 0, CHOICES(kinds)) == 0;
    struct value given = parameters(t, their_parameters, islip);
    put_text(t, ours, theirs, "%s", islip ? "islip" : "separable");
    if (given.count)
        put(t, our_iterations, theirs, given.items[0]);
    else
        copy(t, our_iterations, "alloc_iters", "1");
}

static void translate_router(struct translation *t)
{
    copy(t, "router.vcs", "num_vcs", "16");
    copy(t, "router.buffer", "vc_buf_size", "8");
    copy(t, "router.routing_delay", "routing_delay", "1");
    copy(t, "router.vc_alloc_delay", "vc_alloc_delay", "1");
    copy(t, "router.credit_delay", "credit_delay", "0");
    copy(t, "router.wait_for_tail_credit", "wait_for_tail_credit", "0");
    translate_allocator(t, "vc_allocator", "vc_allocator()", "router.vc_allocator",
                        "router.vc_iterations");
    translate_allocator(t, "sw_allocator", "sw_allocator()", "router.switch_allocator",
                        "router.switch_iterations");
    uint32_t prepare = settings_u32(t->from, "st_prepare_delay", 0, 0, MAX_STAGE_DELAY);
    if (prepare + settings_u32(t->from, "st_final_delay", 1, 0, MAX_STAGE_DELAY) != 1)
        settings_reject(t->from, prepare ? "st_prepare_delay" : "st_final_delay",
                        "st_prepare_delay + st_final_delay must be 1, since BookSim does not "
                        "pipeline a longer stage; router.traversal_delay sets a pipelined one");
    if (settings_find(t->from, "flit_size"))
        put_text(t, "router.data_bits", "flit_size", "%u",
                 8 * settings_u32(t->from, "flit_size", 1, 1, MAX_DATA_BITS / 8));
}

static void translate_pattern(struct translation *t)
{
    static const struct {
        const char *name, *ours;
        uint32_t parameters;
        bool counts_digits;
    } patterns[] = {
        {"uniform", "uniform", 0, false},        {"transpose", "transpose", 0, false},
        {"bitcomp", "bit-complement", 0, false}, {"bitrev", "bit-reverse", 0, false},
        {"shuffle", "shuffle", 0, false},        {"tornado", "tornado", 0, true},
        {"neighbor", "neighbour", 0, true},      {"randperm", "permutation", 1, false},
        {"hotspot", "hotspot", 2, false},
    };
    uint32_t row = settings_choice(t->from, "traffic", 0, CHOICES(patterns));
    struct value given = parameters(t, "traffic()", patterns[row].parameters);
    put_text(t, "traffic.pattern", "traffic", "%s", patterns[row].ours);
    if (patterns[row].counts_digits && !t->digits_fit)
        settings_reject(t->from, "traffic",
                        "BookSim's (k * xr)^n does not count this fabric's endpoints; set "
                        "traffic.pattern instead");
    if (same_name(patterns[row].name, "randperm")) {
        copy(t, "traffic.permutation_seed", "perm_seed", "0");
        if (given.count)
            put(t, "traffic.permutation_seed", "traffic", given.items[0]);
    } else if (same_name(patterns[row].name, "hotspot")) {
        put_text(t, "traffic.hotspot_share", "traffic", "1");
        if (given.count)
            put(t, "traffic.hotspots", "traffic", given.items[0]);
        else
            settings_reject(t->from, "traffic", "name the endpoints, as in hotspot({{0,9}})");
        /* One rate for all, like none, weighs them equally. */
        if (given.count > 1 && given.items[1].count > 1)
            put(t, "traffic.hotspot_weights", "traffic", given.items[1]);
    }
}

/* Returns the mean size. BookSim repeats the last rate where there are too few. */
static double translate_sizes(struct translation *t)
{
    uint32_t one[] = {1};
    struct numbers sizes =
        settings_numbers(t->from, "packet_size", (struct numbers){one, 1}, 1, 1, MAX_PACKET);
    struct numbers rates =
        settings_numbers(t->from, "packet_size_rate", (struct numbers){one, 1}, 1, 0, UINT16_MAX);
    struct value weights = {0};
    double flits = 0;
    double total = 0;
    uint32_t rate = 1;
    if (rates.count > sizes.count)
        settings_reject(t->from, "packet_size_rate", "has more rates than packet_size has sizes");
    for (uint32_t at = 0; at < sizes.count; at++) {
        rate = at < rates.count ? rates.values[at] : rate;
        value_append(&weights, (struct value){.text = arena_format(t->to->arena, "%u", rate)},
                     t->to->arena);
        flits += (double)rate * sizes.values[at];
        total += rate;
    }
    copy(t, "traffic.packet", "packet_size", "1");
    if (total == 0)
        settings_reject(t->from, "packet_size_rate", "every rate is zero");
    if (sizes.count > 1)
        put(t, "traffic.packet_weights", "packet_size_rate", weights);
    return total > 0 ? flits / total : 1;
}

/* Two of the three are given, and the one that is negative follows from the rate. */
static void translate_bursts(struct translation *t, double packet_rate)
{
    static const char *const keys[] = {"burst_alpha", "burst_beta", "burst_r1"};
    struct value given = parameters(t, "injection_process()", COUNT_OF(keys));
    for (uint32_t at = 0; at < min_u32(given.count, COUNT_OF(keys)); at++)
        settings_put(t->from, keys[at], given.items[at],
                     settings_find(t->from, "injection_process")->place);
    double alpha = settings_real(t->from, keys[0], 0.5, -1, 1);
    double beta = settings_real(t->from, keys[1], 0.5, -1, 1);
    double r1 = settings_real(t->from, keys[2], -1, -1, 1);
    if ((alpha < 0) + (beta < 0) + (r1 < 0) != 1)
        settings_reject(t->from, "injection_process",
                        "exactly one of burst_alpha, burst_beta and burst_r1 must be negative");
    double duty = r1 < 0 ? alpha / (alpha + beta) : packet_rate / r1;
    if (beta < 0)
        beta = alpha * (1 - duty) / duty;
    put_text(t, "traffic.injection", "injection_process", "bursty");
    put_text(t, "traffic.burst", "injection_process", "%.17g", 1 / beta);
    put_text(t, "traffic.duty", "injection_process", "%.17g", duty);
}

static void translate_traffic(struct translation *t)
{
    static const char *const per_class[] = {"traffic", "packet_size", "packet_size_rate",
                                            "injection_rate", "injection_process"};
    static const char *const processes[] = {"bernoulli", "on_off"};
    for (size_t at = 0; at < COUNT_OF(per_class); at++)
        unwrap_class(t, per_class[at]);
    translate_pattern(t);
    double mean_flits = translate_sizes(t);
    bool in_flits = settings_flag(t->from, "injection_rate_uses_flits", false);
    double load = settings_real(t->from, "injection_rate", 0.1, 0, in_flits ? mean_flits : 1) *
                  (in_flits ? 1 : mean_flits);
    put_text(t, "traffic.load", "injection_rate", "%.17g", load);
    if (settings_choice(t->from, "injection_process", 0, CHOICES(processes)))
        translate_bursts(t, load / mean_flits);
    else
        parameters(t, "injection_process()", 0);
}

static void translate_run(struct translation *t)
{
    static const char *const types[] = {"latency", "throughput"};
    settings_choice(t->from, "sim_type", 0, CHOICES(types));
    uint64_t period = settings_u32(t->from, "sample_period", 1000, 1, INT32_MAX);
    uint32_t warmup = settings_u32(t->from, "warmup_periods", 3, 0, INT32_MAX);
    uint32_t samples = settings_u32(t->from, "max_samples", 10, 1, INT32_MAX);
    if (samples <= warmup)
        settings_reject(t->from, "max_samples",
                        "must exceed warmup_periods (%u), or nothing is measured", warmup);
    put_text(t, "run.warmup", "warmup_periods", "%" PRIu64, warmup * period);
    put_text(t, "run.cycles", "max_samples", "%" PRIu64, (samples - warmup) * period);
    copy(t, "run.seed", "seed", "0");
}

bool booksim_translate(struct settings *config, struct settings *settings)
{
    struct translation t = {.from = config, .to = settings};
    if (booksim_check_keys(config)) {
        translate_topology(&t);
        translate_router(&t);
        translate_traffic(&t);
        translate_run(&t);
    }
    settings->failed |= !settings_ok(config);
    return settings_ok(settings);
}
