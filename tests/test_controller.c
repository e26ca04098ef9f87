/* The circuit controller, judged by tracing its settings through wiring that is written out again
 * here. */
#include "blocks/circuit_controller.h"
#include "support/support.h"

enum { MOST_STAGES = 23, MOST_PORTS_SEARCHED = 64 };

#define CLOS(n, m, r) ((struct circuit_shape){n, m, r, 0})
#define BENES(levels) ((struct circuit_shape){0, 0, 0, levels})

struct path {
    uint32_t mux[MOST_STAGES];
};

struct bench {
    struct arena arena;
    struct circuit_controller controller;
    struct circuit_shape shape;
    uint32_t ports, stages;
    uint32_t first[MOST_STAGES + 1], selects[MOST_STAGES];
    uint16_t *output_of, *input_of; /* what was asked for */
    struct path *paths;             /* by input, at the last trace */
    bool *changed;                  /* by input, between the last two traces */
    uint32_t rearrangements, refusals;
};

static void open_bench(struct bench *bench, struct circuit_shape shape)
{
    uint32_t ports = shape.levels ? 1u << shape.levels : shape.n * shape.r;
    *bench = (struct bench){.shape = shape, .ports = ports};
    bench->stages = shape.levels ? 2 * shape.levels - 1 : 3;
    const uint32_t clos_widths[] = {shape.r * shape.m, shape.m * shape.r, ports};
    const uint32_t clos_selects[] = {shape.n, shape.r, shape.m};
    for (uint32_t stage = 0; stage < bench->stages; stage++) {
        bench->first[stage + 1] = bench->first[stage] + (shape.levels ? ports : clos_widths[stage]);
        bench->selects[stage] = shape.levels ? 2 : clos_selects[stage];
    }
    controller_open(&bench->controller, shape, &bench->arena);
    ARENA_NEW(&bench->arena, bench->output_of, ports);
    ARENA_NEW(&bench->arena, bench->input_of, ports);
    ARENA_NEW(&bench->arena, bench->paths, ports);
    ARENA_NEW(&bench->arena, bench->changed, ports);
    assert_false(bench->arena.failed);
    for (uint32_t port = 0; port < ports; port++)
        bench->output_of[port] = bench->input_of[port] = NO_CIRCUIT;
}

static uint32_t source(const struct bench *bench, uint32_t stage, uint32_t mux, uint32_t select)
{
    uint32_t n = bench->shape.n, m = bench->shape.m, r = bench->shape.r;
    if (bench->shape.levels) {
        uint32_t weight = 1u << (stage < bench->shape.levels ? stage : bench->stages - 1 - stage);
        return mux - (mux & weight) + select * weight;
    }
    if (stage == 0)
        return mux / m * n + select;
    return stage == 1 ? select * m + mux / r : select * r + mux / n;
}

static uint32_t setting_of(const struct bench *bench, uint32_t stage, uint32_t mux)
{
    return bench->controller.settings[bench->first[stage] + mux];
}

/* Every circuit asked for leads back to its input, and no other multiplexer is on. */
static void trace(struct bench *bench)
{
    size_t size = bench->ports * sizeof(uint16_t);
    assert_memory_equal(bench->controller.output_of, bench->output_of, size);
    assert_memory_equal(bench->controller.input_of, bench->input_of, size);
    uint32_t on_paths = 0, on = 0;
    for (uint32_t input = 0; input < bench->ports; input++) {
        bench->changed[input] = false;
        uint32_t at = bench->output_of[input];
        if (at == NO_CIRCUIT)
            continue;
        for (uint32_t stage = bench->stages; stage--; on_paths++) {
            bench->changed[input] |= bench->paths[input].mux[stage] != at;
            bench->paths[input].mux[stage] = at;
            uint32_t select = setting_of(bench, stage, at) - 1;
            if (select >= bench->selects[stage])
                fail_msg("input %u meets an off or bad setting in stage %u", input, stage);
            at = source(bench, stage, at, select);
        }
        assert_int_equal(at, input);
    }
    for (uint32_t index = 0; index < bench->first[bench->stages]; index++)
        on += bench->controller.settings[index] != 0;
    assert_int_equal(on, on_paths);
}

/* Tries every select of every idle multiplexer. */
static bool has_free_path(const struct bench *bench, uint32_t input, uint32_t stage, uint32_t mux)
{
    if (setting_of(bench, stage, mux))
        return false;
    for (uint32_t select = 0; select < bench->selects[stage]; select++) {
        uint32_t from = source(bench, stage, mux, select);
        if (stage ? has_free_path(bench, input, stage - 1, from) : from == input)
            return true;
    }
    return false;
}

static bool is_switch_full(const struct bench *bench, const uint16_t *peers, uint32_t port)
{
    if (bench->shape.levels)
        return false;
    uint32_t n = bench->shape.n, circuits = 0;
    for (uint32_t index = 0; index < n; index++)
        circuits += peers[port / n * n + index] != NO_CIRCUIT;
    return circuits == bench->shape.m;
}

static bool connect_untraced(struct bench *bench, uint32_t input, uint32_t output)
{
    bool fits = !is_switch_full(bench, bench->output_of, input) &&
                !is_switch_full(bench, bench->input_of, output);
    assert_int_equal(controller_connect(&bench->controller, input, output), fits);
    if (fits) {
        bench->output_of[input] = (uint16_t)output;
        bench->input_of[output] = (uint16_t)input;
    }
    bench->refusals += !fits;
    bench->rearrangements += bench->controller.moved_count > 0;
    return fits;
}

/* The bench must have been traced since its last change. */
static void connect_traced(struct bench *bench, uint32_t input, uint32_t output)
{
    const struct circuit_controller *controller = &bench->controller;
    bool searched = bench->ports <= MOST_PORTS_SEARCHED;
    bool blocked = searched && !has_free_path(bench, input, bench->stages - 1, output);
    bool connected = connect_untraced(bench, input, output);
    if (searched || !connected)
        assert_int_equal(controller->moved_count > 0, connected && blocked);
    trace(bench);
    bench->changed[input] = false;
    for (uint32_t index = 0; index < controller->moved_count; index++) {
        assert_true(bench->changed[controller->moved[index]]);
        bench->changed[controller->moved[index]] = false;
    }
    assert_null(memchr(bench->changed, true, bench->ports));
}

static void release_untraced(struct bench *bench, uint32_t input)
{
    controller_release(&bench->controller, input);
    if (bench->output_of[input] != NO_CIRCUIT)
        bench->input_of[bench->output_of[input]] = NO_CIRCUIT;
    bench->output_of[input] = NO_CIRCUIT;
}

static void release_traced(struct bench *bench, uint32_t input)
{
    release_untraced(bench, input);
    trace(bench);
    assert_null(memchr(bench->changed, true, bench->ports));
}

static uint32_t random_free_port(const struct bench *bench, const uint16_t *peers,
                                 struct dice *dice)
{
    uint32_t port = roll(dice, 0, bench->ports - 1);
    while (peers[port] != NO_CIRCUIT)
        port = (port + 1) % bench->ports;
    return port;
}

static void release_all(struct bench *bench)
{
    for (uint32_t input = 0; input < bench->ports; input++)
        release_untraced(bench, input);
}

/* Numbers below ports! name each permutation once, by their digits in the factorial base. */
static void route_every_permutation(struct circuit_shape shape, uint32_t permutations)
{
    struct bench bench;
    open_bench(&bench, shape);
    for (uint32_t number = 0; number < permutations; number++) {
        for (uint32_t input = 0, rest = number; input < bench.ports; input++) {
            uint32_t choices = bench.ports - input, output = 0;
            for (uint32_t skip = rest % choices; bench.input_of[output] != NO_CIRCUIT || skip--;)
                output++;
            rest /= choices;
            assert_true(connect_untraced(&bench, input, output));
        }
        trace(&bench);
        release_all(&bench);
    }
    arena_free(&bench.arena);
}

static void connect_at_random(struct bench *bench, uint32_t attempts, struct dice *dice)
{
    while (attempts--) {
        uint32_t input = random_free_port(bench, bench->output_of, dice);
        connect_untraced(bench, input, random_free_port(bench, bench->input_of, dice));
    }
}

static void route_random_permutations(struct circuit_shape shape, uint32_t permutations)
{
    struct dice dice = {.seed = 1};
    struct bench bench;
    open_bench(&bench, shape);
    while (permutations--) {
        connect_at_random(&bench, bench.ports, &dice);
        assert_int_equal(bench.refusals, 0);
        trace(&bench);
        release_all(&bench);
        trace(&bench);
    }
    arena_free(&bench.arena);
}

struct tally {
    uint32_t rearrangements, refusals;
};

/* Releases and connects a few circuits at a time, near full load, where blocking is likeliest.
 * Every step is traced. */
static struct tally churn(struct circuit_shape shape, uint32_t rounds)
{
    struct dice dice = {.seed = 2};
    struct bench bench;
    open_bench(&bench, shape);
    connect_at_random(&bench, bench.ports, &dice);
    trace(&bench);
    bench.rearrangements = bench.refusals = 0;
    while (rounds--) {
        for (uint32_t count = roll(&dice, 1, 8); count--;)
            release_traced(&bench, roll(&dice, 0, bench.ports - 1));
        uint32_t idle = 0;
        for (uint32_t input = 0; input < bench.ports; input++)
            idle += bench.output_of[input] == NO_CIRCUIT;
        for (uint32_t count = min_u32(idle, roll(&dice, 1, 12)); count--;) {
            uint32_t input = random_free_port(&bench, bench.output_of, &dice);
            connect_traced(&bench, input, random_free_port(&bench, bench.input_of, &dice));
        }
    }
    arena_free(&bench.arena);
    return (struct tally){bench.rearrangements, bench.refusals};
}

TEST(the_wiring_follows_the_formulas)
{
    const struct circuit_shape shapes[] = {CLOS(1, 1, 1), CLOS(4, 4, 3), CLOS(3, 5, 7),
                                           CLOS(5, 2, 3), BENES(1),      BENES(5)};
    for (size_t index = 0; index < COUNT_OF(shapes); index++) {
        const struct circuit_shape *shape = &shapes[index];
        struct bench bench;
        open_bench(&bench, *shape);
        assert_int_equal(circuit_ports(shape), bench.ports);
        assert_int_equal(circuit_stages(shape), bench.stages);
        assert_int_equal(circuit_first(shape, bench.stages), bench.first[bench.stages]);
        for (uint32_t stage = 0; stage < bench.stages; stage++) {
            uint32_t width = bench.first[stage + 1] - bench.first[stage];
            assert_int_equal(circuit_first(shape, stage), bench.first[stage]);
            assert_int_equal(circuit_width(shape, stage), width);
            for (uint32_t mux = 0; mux < width; mux++)
                for (uint32_t select = 0; select < bench.selects[stage]; select++)
                    assert_int_equal(circuit_source(shape, stage, mux, select),
                                     source(&bench, stage, mux, select));
        }
        arena_free(&bench.arena);
    }
}

TEST(benes_passes_every_permutation_of_2_4_and_8_ports)
{
    route_every_permutation(BENES(1), 2);
    route_every_permutation(BENES(2), 24);
    route_every_permutation(BENES(3), 40320);
}

TEST(benes_passes_random_permutations)
{
    route_random_permutations(BENES(1), 10);
    route_random_permutations(BENES(6), 200);
    route_random_permutations(BENES(10), 5);
    route_random_permutations(BENES(12), 1);
}

TEST(benes_moves_circuits_only_when_blocked_and_reports_them)
{
    assert_int_equal(churn(BENES(1), 50).rearrangements, 0);
    for (uint32_t levels = 2; levels <= 6; levels++)
        assert_true(churn(BENES(levels), 500).rearrangements > 0);
    assert_true(churn(BENES(10), 20).rearrangements > 0);
}

TEST(clos_with_m_equal_to_n_passes_every_permutation_tried)
{
    route_every_permutation(CLOS(2, 2, 3), 720);
    route_every_permutation(CLOS(3, 3, 2), 720);
    const struct circuit_shape shapes[] = {CLOS(1, 1, 1), CLOS(1, 1, 5), CLOS(5, 5, 1),
                                           CLOS(4, 4, 3), CLOS(3, 3, 7), CLOS(8, 8, 8)};
    for (size_t index = 0; index < COUNT_OF(shapes); index++)
        route_random_permutations(shapes[index], 300);
    route_random_permutations(CLOS(512, 512, 8), 1);
    route_random_permutations(CLOS(8, 8, 512), 1);
    route_random_permutations(CLOS(8, 512, 512), 1);
}

TEST(clos_with_m_equal_to_n_moves_circuits_only_when_blocked_and_reports_them)
{
    const struct circuit_shape shapes[] = {CLOS(2, 2, 2), CLOS(4, 4, 3), CLOS(3, 3, 7),
                                           CLOS(5, 5, 5), CLOS(8, 8, 8), CLOS(9, 9, 15)};
    for (size_t index = 0; index < COUNT_OF(shapes); index++)
        assert_true(churn(shapes[index], 400).rearrangements > 0);
}

TEST(clos_with_2n_minus_1_middles_never_rearranges)
{
    const struct circuit_shape shapes[] = {CLOS(1, 1, 1), CLOS(1, 1, 4), CLOS(2, 3, 5),
                                           CLOS(4, 7, 3), CLOS(3, 5, 7), CLOS(8, 15, 8)};
    for (size_t index = 0; index < COUNT_OF(shapes); index++)
        assert_int_equal(churn(shapes[index], 400).rearrangements, 0);
}

TEST(clos_with_m_below_n_refuses_only_at_a_full_switch)
{
    assert_true(churn(CLOS(2, 1, 1), 100).refusals > 0);
    assert_true(churn(CLOS(3, 1, 4), 400).refusals > 0);
    const struct circuit_shape shapes[] = {CLOS(4, 3, 3), CLOS(5, 2, 7), CLOS(8, 6, 8)};
    for (size_t index = 0; index < COUNT_OF(shapes); index++) {
        struct tally tally = churn(shapes[index], 400);
        assert_true(tally.refusals > 0);
        assert_true(tally.rearrangements > 0);
    }
}

/* The length of the chain that starts at one port's switch. With two middle switches, each circuit
 * is in the way of the one on the other port of its switch. */
static uint32_t chain_length(const uint16_t *near_peers, const uint16_t *far_peers, uint32_t port)
{
    uint32_t peer = near_peers[port ^ 1];
    return peer == NO_CIRCUIT ? 0 : 1 + chain_length(far_peers, near_peers, peer);
}

TEST(clos_moves_the_shorter_chain)
{
    struct dice dice = {.seed = 3};
    struct bench bench;
    open_bench(&bench, CLOS(2, 2, 16));
    uint32_t shorter_at_input = 0, shorter_at_output = 0;
    for (uint32_t step = 0; step < 200 * bench.ports; step++) {
        if (step % bench.ports == 0)
            release_all(&bench);
        uint32_t input = random_free_port(&bench, bench.output_of, &dice);
        uint32_t output = random_free_port(&bench, bench.input_of, &dice);
        uint32_t from_input = chain_length(bench.output_of, bench.input_of, input);
        uint32_t from_output = chain_length(bench.input_of, bench.output_of, output);
        bool blocked = !has_free_path(&bench, input, 2, output);
        connect_untraced(&bench, input, output);
        assert_int_equal(bench.controller.moved_count,
                         blocked ? min_u32(from_input, from_output) : 0);
        shorter_at_input += blocked && from_input < from_output;
        shorter_at_output += blocked && from_output < from_input;
    }
    assert_true(shorter_at_input > 0 && shorter_at_output > 0);
    arena_free(&bench.arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_wiring_follows_the_formulas),
        cmocka_unit_test(benes_passes_every_permutation_of_2_4_and_8_ports),
        cmocka_unit_test(benes_passes_random_permutations),
        cmocka_unit_test(benes_moves_circuits_only_when_blocked_and_reports_them),
        cmocka_unit_test(clos_with_m_equal_to_n_passes_every_permutation_tried),
        cmocka_unit_test(clos_with_m_equal_to_n_moves_circuits_only_when_blocked_and_reports_them),
        cmocka_unit_test(clos_with_2n_minus_1_middles_never_rearranges),
        cmocka_unit_test(clos_with_m_below_n_refuses_only_at_a_full_switch),
        cmocka_unit_test(clos_moves_the_shorter_chain),
    };
    return cmocka_run_group_tests_name("controller", tests, NULL, NULL);
}
