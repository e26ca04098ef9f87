/* From a description to a fabric. */
#include "engine/fabric.h"

#include "base/error.h"
#include "engine/kernel.h"
#include "formats/description.h"
#include "topology/topology.h"

#include <locale.h>
#include <stdlib.h>

static const char *const allocator_names[] = {
    [ALLOCATOR_ISLIP] = "islip", [ALLOCATOR_INPUT_FIRST] = "separable"};

/* A key for both allocators overrides what the file says of either. */
static void share_with_both(struct settings *settings, const char *shared, const char *vc_key,
                            const char *switch_key)
{
    struct setting *both = settings_find(settings, shared);
    if (!both)
        return;
    both->used = true;
    const struct setting given = *both;
    const char *keys[] = {vc_key, switch_key};
    bool applied = given.from_file;
    for (size_t at = 0; at < COUNT_OF(keys); at++) {
        const struct setting *own = settings_find(settings, keys[at]);
        if (!own || (own->from_file && !given.from_file)) {
            settings_put(settings, keys[at], given.value, given.place);
            applied = true;
        }
    }
    if (!applied)
        settings_reject(settings, shared, "has no effect beside both %s and %s", vc_key,
                        switch_key);
}

static struct allocator_config read_allocator(struct settings *settings, const char *kind_key,
                                              const char *iterations_key)
{
    struct allocator_config config;
    config.kind = settings_choice(settings, kind_key, ALLOCATOR_ISLIP, CHOICES(allocator_names));
    config.iterations = settings_u32(settings, iterations_key, 1, 1, MAX_ITERATIONS);
    return config;
}

/* The keys that only routers have. */
static void read_router(struct router_config *router, struct settings *settings)
{
    static const char *const flows[] = {
        [FLOW_WORMHOLE] = "wormhole",
        [FLOW_CUT_THROUGH] = "cut-through",
        [FLOW_STORE_AND_FORWARD] = "store-and-forward",
    };
    router->flow_control =
        settings_choice(settings, "router.flow_control", FLOW_WORMHOLE, CHOICES(flows));
    share_with_both(settings, "router.allocator", "router.vc_allocator", "router.switch_allocator");
    share_with_both(settings, "router.iterations", "router.vc_iterations",
                    "router.switch_iterations");
    router->vc_allocator = read_allocator(settings, "router.vc_allocator", "router.vc_iterations");
    router->switch_allocator =
        read_allocator(settings, "router.switch_allocator", "router.switch_iterations");
    router->routing_delay = settings_u32(settings, "router.routing_delay", 1, 0, MAX_STAGE_DELAY);
    router->vc_alloc_delay = settings_u32(settings, "router.vc_alloc_delay", 1, 1, MAX_STAGE_DELAY);
    router->wait_for_tail_credit = settings_flag(settings, "router.wait_for_tail_credit", false);
}

/* The keys of every switch's ports, and then those of routers if there are any. */
static bool read_ports(struct router_config *router, const struct graph *graph,
                       struct settings *settings)
{
    bool only_routers = graph->switch_config.kind == KIND_ROUTER;
    router->vcs = settings_u32(settings, "router.vcs", only_routers ? 4 : 1, 1, MAX_VCS);
    router->buffer = settings_u32(settings, "router.buffer", 8, 1, MAX_BUFFER);
    router->data_bits = settings_u32(settings, "router.data_bits", 32, 1, MAX_DATA_BITS);
    router->switch_delay =
        settings_u32(settings, "router.switch_alloc_delay", 1, 1, MAX_STAGE_DELAY);
    router->switch_delay += settings_u32(settings, "router.traversal_delay", 1, 0, MAX_STAGE_DELAY);
    router->credit_delay = settings_u32(settings, "router.credit_delay", 0, 0, MAX_STAGE_DELAY);
    router->vc_alloc_delay = 1;
    if (only_routers || graph->is_router)
        read_router(router, settings);
    if (!only_routers && router->vcs > 1)
        settings_reject(settings, "router.vcs",
                        "must be 1, since only routers have virtual channels");
    if (!only_routers && router->flow_control != FLOW_WORMHOLE)
        settings_reject(settings, "router.flow_control",
                        "must be wormhole beside other switches than routers");
    if (graph->switch_config.bus_width > router->data_bits)
        settings_reject(settings,
                        settings_find(settings, "switch.width") ? "switch.width" : "topology.width",
                        "a flit of %u router.data_bits cannot fill a bus of width %u",
                        router->data_bits, graph->switch_config.bus_width);
    return settings_ok(settings);
}

static void read_run(flitloom_fabric *fabric, struct settings *settings)
{
    enum { ISA_AUTO, ISA_AVX2, ISA_PORTABLE };
    static const char *const isas[] = {"auto", "avx2", "portable"};
    const uint64_t most_cycles = UINT64_C(1) << 62;
    fabric->warmup = settings_u64(settings, "run.warmup", 1000, 0, most_cycles);
    fabric->traffic.end =
        fabric->warmup + settings_u64(settings, "run.cycles", 10000, 1, most_cycles);
    fabric->traffic.seed = settings_u64(settings, "run.seed", 1, 0, UINT64_MAX);
    uint32_t isa = settings_choice(settings, "run.isa", ISA_AUTO, CHOICES(isas));
    fabric->kernel = isa == ISA_PORTABLE ? &portable_kernel : fastest_kernel();
    if (isa == ISA_AVX2 && fabric->kernel == &portable_kernel)
        settings_reject(settings, "run.isa", "this processor has no AVX2");
}

static bool resolve(flitloom_fabric *fabric, struct settings *settings)
{
    const struct router_config *router = &fabric->router;
    read_run(fabric, settings);
    if (!topology_build(&fabric->graph, settings) ||
        !read_ports(&fabric->router, &fabric->graph, settings) ||
        !routing_choose(&fabric->routing, &fabric->graph, router->vcs, settings) ||
        !traffic_read(&fabric->traffic, &fabric->graph, settings) ||
        !settings_refuse_unread(settings))
        return false;
    if (router->flow_control != FLOW_WORMHOLE && fabric->traffic.most_flits > router->buffer)
        return settings_reject(
            settings, "router.flow_control",
            "needs a router.buffer that holds a whole packet of %u flits, not %u",
            fabric->traffic.most_flits, router->buffer);
    fabric->settings = settings->resolved;
    fabric->setting_count = settings->resolved_count;
    return routing_build(&fabric->routing, &fabric->graph, settings);
}

flitloom_fabric *flitloom_fabric_parse(const char *name, const char *text, size_t length,
                                       const char *const *overrides, flitloom_error *error)
{
    /* A host's locale must not change what 0.3 means. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    flitloom_fabric *fabric = plain ? calloc(1, sizeof *fabric) : NULL;
    bool ok = fabric || fail_memory(error);
    if (ok) {
        locale_t hosts = uselocale(plain);
        struct settings settings;
        settings_init(&settings, name, &fabric->arena, error);
        ok = description_read(&settings, (struct file){name, text, length}, overrides) &&
             resolve(fabric, &settings);
        uselocale(hosts);
    }
    if (plain)
        freelocale(plain);
    if (ok)
        return fabric;
    flitloom_fabric_close(fabric);
    return NULL;
}

flitloom_fabric *flitloom_fabric_open(const char *name, const char *const *overrides,
                                      flitloom_error *error)
{
    struct arena arena = {0};
    struct file file;
    flitloom_fabric *fabric = NULL;
    if (description_find(&file, name, &arena, error))
        fabric = flitloom_fabric_parse(file.name, file.text, file.length, overrides, error);
    arena_free(&arena);
    return fabric;
}

void flitloom_fabric_close(flitloom_fabric *fabric)
{
    if (fabric)
        arena_free(&fabric->arena);
    free(fabric);
}
