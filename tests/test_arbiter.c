/* The arbiters against their rules, and against their Verilog. */
#include "blocks/arbiter.h"
#include "support/vectors.h"

enum { MOST_INPUTS = 4096, MOST_WORDS = MOST_INPUTS / 64 };

static const uint32_t weights[] = {3, 1, 2, 1, 255};

static struct arbiter_config config_of(enum arbiter_policy policy)
{
    return (struct arbiter_config){policy, 3, weights, COUNT_OF(weights)};
}

static void set_bit(uint64_t *set, uint32_t bit, bool value)
{
    set[bit / 64] = (set[bit / 64] & ~(UINT64_C(1) << bit % 64)) | (uint64_t)value << bit % 64;
}

/* An arbiter with its clock. If there are `vectors`, each cycle is added to them. */
struct rig {
    struct arbiter_config config;
    uint32_t inputs;
    struct vectors *vectors;
    struct arena arena;
    struct arbiter arbiter;
    uint64_t cycle;
};

static void restart(struct rig *rig)
{
    arena_free(&rig->arena);
    arbiter_reset(&rig->arbiter, &rig->config, rig->inputs, &rig->arena);
    assert_false(rig->arena.failed);
    rig->cycle = 0;
}

static struct rig rig_open(struct arbiter_config config, uint32_t inputs)
{
    struct rig rig = {.config = config, .inputs = inputs};
    restart(&rig);
    return rig;
}

static void rig_close(struct rig *rig)
{
    arena_free(&rig->arena);
    if (rig->vectors)
        vectors_check(rig->vectors);
}

static uint32_t step(struct rig *rig, const uint64_t *requests, bool finish, bool reset)
{
    uint32_t winner = arbiter_grant(&rig->arbiter, &rig->config, requests, rig->cycle++);
    if (finish)
        arbiter_finish(&rig->arbiter, &rig->config);
    if (rig->vectors) {
        uint64_t inputs[MOST_WORDS + 1] = {finish};
        uint64_t grant[MOST_WORDS] = {0};
        memcpy(inputs + 1, requests, (rig->inputs + 63) / 64 * sizeof *requests);
        if (winner != NO_WINNER)
            set_bit(grant, winner, true);
        vectors_add(rig->vectors, reset, inputs, grant, NULL);
    }
    if (reset)
        restart(rig);
    return winner;
}

/* Each word of `script` is a cycle: the inputs that request, "-" for none, and "." for a finish.
 * `expected` has the winner of each. */
static void play(enum arbiter_policy policy, uint32_t inputs, const char *script,
                 const char *expected)
{
    struct rig rig = rig_open(config_of(policy), inputs);
    const char *winners = "";
    for (const char *const *cycle = words(script); *cycle; cycle++) {
        uint64_t requests[MOST_WORDS] = {0};
        for (const char *digit = *cycle; *digit >= '0'; digit++)
            set_bit(requests, (uint32_t)(*digit - '0'), true);
        uint32_t winner = step(&rig, requests, strchr(*cycle, '.'), false);
        winners = winner == NO_WINNER ? text("%s-", winners) : text("%s%u", winners, winner);
    }
    rig_close(&rig);
    assert_string_equal(winners, expected);
}

TEST(round_robin_words_agrees_with_a_plain_scan)
{
    struct dice dice = {.seed = 1};
    const uint32_t sizes[] = {1, 5, 63, 64, 65, 128, 200};
    for (uint32_t trial = 0; trial < 500; trial++) {
        uint32_t inputs = PICK(&dice, sizes);
        uint64_t requests[MOST_WORDS] = {0};
        for (uint32_t left = roll(&dice, 0, 4); left; left--)
            set_bit(requests, roll(&dice, 0, inputs - 1), true);
        for (uint32_t pointer = 0; pointer <= inputs; pointer++) {
            uint32_t expected = NO_WINNER;
            for (uint32_t distance = inputs; distance--;)
                if (bitset_has(requests, (pointer + distance) % inputs))
                    expected = (pointer + distance) % inputs;
            assert_int_equal(round_robin_words(requests, (inputs + 63) / 64, pointer), expected);
        }
    }
}

/* Each subset starts from the pointer that the one before left, and transfers differ in length. */
TEST(round_robin_gives_equal_shares_to_every_subset)
{
    enum { ROUNDS = 3, LARGEST = 12 };
    struct dice dice = {.seed = 2};
    for (uint32_t inputs = 1; inputs <= LARGEST; inputs++) {
        struct rig rig = rig_open(config_of(ARBITER_ROUND_ROBIN), inputs);
        for (uint64_t subset = 1; subset < 1U << inputs; subset++) {
            const uint64_t requests[MOST_WORDS] = {subset};
            uint32_t wins[LARGEST] = {0};
            for (uint32_t left = ROUNDS * count_bits(subset); left;) {
                bool finish = roll(&dice, 0, 1);
                uint32_t winner = step(&rig, requests, finish, false);
                assert_in_range(winner, 0, inputs - 1);
                wins[winner] += finish;
                left -= finish;
            }
            for (uint32_t input = 0; input < inputs; input++)
                assert_int_equal(wins[input], subset >> input & 1 ? ROUNDS : 0);
        }
        rig_close(&rig);
    }
}

TEST(round_robin_goes_on_after_the_last_winner)
{
    play(ARBITER_ROUND_ROBIN, 4, "1. 0123. -. - 013. 013. 013.", "12--301");
    /* A withdrawal spends the turn. */
    play(ARBITER_ROUND_ROBIN, 4, "1 - 012.", "1-2");
}

TEST(round_robin_needs_no_memory)
{
    struct rig rig = rig_open(config_of(ARBITER_ROUND_ROBIN), MOST_INPUTS);
    assert_null(rig.arena.chunks);
    rig_close(&rig);
}

TEST(a_winner_stays_until_it_finishes_or_withdraws)
{
    for (enum arbiter_policy policy = 0; policy <= ARBITER_WEIGHTED; policy++) {
        play(policy, 1, "0 0. 0. -. 0 - 0.", "000-0-0");
        if (policy == ARBITER_SLOTS)
            continue;
        play(policy, 4, "3 03 03 03. 03.", "33330");
        play(policy, 4, "3 03 0 03", "3300");
    }
}

TEST(static_priority_takes_the_lowest)
{
    play(ARBITER_STATIC, 4, "123. 123. 23. 0123. 0123. 3.", "112003");
}

TEST(least_recent_takes_the_longest_unserved)
{
    /* The first four cycles leave the order 2, 0, 3, 1. */
    play(ARBITER_LEAST_RECENT, 4, "2. 0. 3. 1. 0123. 0123. 0123. 0123.", "20312031");
    /* Those never served go by index, and before all others. */
    play(ARBITER_LEAST_RECENT, 4, "1. 0123. 0123. 0123. 0123.", "10231");
}

TEST(fifo_serves_in_order_of_arrival)
{
    play(ARBITER_FIFO, 4, "2 23 023 0123. 013. 01. 1.", "2222301");
    /* Ties go by index, and a new request after a finish goes to the back. */
    play(ARBITER_FIFO, 4, "0 013. 013. 013. 013.", "00130");
    /* Input 1 withdraws for a cycle, and loses its place to input 2. */
    play(ARBITER_FIFO, 4, "0 01 02 012. 12. 1.", "000021");
    /* Input 3 asks again in the cycle in which input 1 arrives. */
    play(ARBITER_FIFO, 4, "3. 13. 3.", "313");
}

TEST(only_the_owner_of_a_slot_starts)
{
    play(ARBITER_SLOTS, 3, "012. 012. 012. 012. 012. 012. 012. 012. 012. 012.", "0001112220");
    play(ARBITER_SLOTS, 3, "1 1 1 1. 0 0 0 0 0 0", "---1-----0");
    /* An overrun shortens the next slot, and does not move it. */
    play(ARBITER_SLOTS, 3, "- - 01 01 01. 01. 01.", "--0001-");
}

TEST(weighted_gives_each_its_weight_in_a_row)
{
    play(ARBITER_WEIGHTED, 3, "012. 012. 012. 012. 012. 012. 012.", "0001220");
    /* Transfers count, and not cycles; a turn outlasts idle cycles. */
    play(ARBITER_WEIGHTED, 3, "01 01 01 01. - 01. 01. 01.", "0000-001");
    /* The rest of a turn is lost once another wins. */
    play(ARBITER_WEIGHTED, 3, "0. 1. 01. 01. 01. 01.", "010001");
}

TEST(saturated_shares_at_the_largest_size)
{
    uint64_t everyone[MOST_WORDS];
    memset(everyone, 0xff, sizeof everyone);
    for (enum arbiter_policy policy = 0; policy <= ARBITER_WEIGHTED; policy++) {
        struct rig rig = rig_open(config_of(policy), MOST_INPUTS);
        for (uint32_t turn = 0; turn < MOST_INPUTS + 10; turn++) {
            uint32_t input = turn % MOST_INPUTS;
            uint32_t transfers = policy == ARBITER_SLOTS ? rig.config.slot_cycles : 1;
            if (policy == ARBITER_WEIGHTED && input < COUNT_OF(weights))
                transfers = weights[input];
            while (transfers--)
                assert_int_equal(step(&rig, everyone, true, false),
                                 policy == ARBITER_STATIC ? 0 : input);
        }
        rig_close(&rig);
    }
}

TEST(idle_cycles_may_be_skipped)
{
    struct dice dice = {.seed = 3};
    for (enum arbiter_policy policy = 0; policy <= ARBITER_WEIGHTED; policy++) {
        struct rig steady = rig_open(config_of(policy), 4);
        struct rig skipping = rig_open(config_of(policy), 4);
        uint64_t requests[MOST_WORDS] = {0};
        uint32_t skipped = 0;
        for (uint32_t cycle = 0; cycle < 5000; cycle++) {
            if (!roll(&dice, 0, 9))
                *requests |= roll(&dice, 1, 15);
            bool finish = roll(&dice, 0, 1);
            skipping.cycle = steady.cycle;
            uint32_t winner = step(&steady, requests, finish, false);
            skipped += !*requests;
            if (*requests)
                assert_int_equal(step(&skipping, requests, finish, false), winner);
            if (finish && winner != NO_WINNER)
                set_bit(requests, winner, false);
        }
        assert_true(skipped > 100);
        rig_close(&steady);
        rig_close(&skipping);
    }
}

static struct vectors *open_verilog(const char *parameters, uint32_t inputs)
{
    return vectors_open(&(struct vector_module){
        "flitloom_arbiter", parameters,
        (const struct vector_port[]){{"finish_i", 1}, {"request_i", inputs}, {0}},
        (const struct vector_port[]){{"grant_o", inputs}, {0}}});
}

static struct rig twins_open(struct arbiter_config config, uint32_t inputs)
{
    const char *digits = "";
    for (uint32_t input = 0; input < inputs; input++)
        digits = text("%02x%s", input < config.weight_count ? config.weights[input] : 1, digits);
    struct rig rig = rig_open(config, inputs);
    rig.vectors = open_verilog(text(".INPUTS(%u), .POLICY(%u), .SLOT_CYCLES(%u), .WEIGHTS(%u'h%s)",
                                    inputs, config.policy, config.slot_cycles, 8 * inputs, digits),
                               inputs);
    return rig;
}

/* A state of a small arbiter, and the shortest way to it. A move is the requests, and below them
 * a bit for the finish. */
struct visit {
    uint64_t state;
    uint32_t length;
    uint8_t moves[28];
};

/* Tickets and cycles grow without end, but only their order and phase matter. */
static uint64_t state_of(const struct rig *rig)
{
    const struct arbiter *arbiter = &rig->arbiter;
    uint64_t state = (uint64_t)arbiter->held << 16 | arbiter->pointer << 8 | arbiter->left;
    if (rig->config.policy == ARBITER_SLOTS)
        return state << 8 | rig->cycle % ((uint64_t)rig->config.slot_cycles * rig->inputs);
    if (!arbiter->line)
        return state;
    for (uint32_t a = 0; a < rig->inputs; a++)
        for (uint32_t b = 0; b < a; b++)
            state = state << 1 | (arbiter->line->tickets[a] < arbiter->line->tickets[b]);
    return state << rig->inputs | *arbiter->line->waiting;
}

static void make_move(struct rig *rig, uint32_t move, bool reset)
{
    step(rig, (const uint64_t[MOST_WORDS]){move >> 1}, move & 1, reset);
}

/* Tries every move in every reachable state; returns the number of states. A round in which all
 * request follows each move, so that a wrong next state shows in the grants. */
static uint32_t explore(struct rig *rig)
{
    static struct visit visits[1024];
    uint32_t count = 1;
    uint32_t moves = 2U << rig->inputs;
    visits[0] = (struct visit){.state = state_of(rig)};
    for (uint32_t from = 0; from < count; from++)
        for (uint32_t move = 0; move < moves; move++) {
            struct visit next = visits[from];
            assert_in_range(next.length, 0, sizeof next.moves - 1);
            next.moves[next.length++] = (uint8_t)move;
            for (uint32_t at = 0; at < next.length; at++)
                make_move(rig, next.moves[at], false);
            next.state = state_of(rig);
            for (uint32_t left = rig->inputs; left--;)
                make_move(rig, moves - 1, !left);

            uint32_t known = 0;
            while (known < count && visits[known].state != next.state)
                known++;
            assert_in_range(known, 0, COUNT_OF(visits) - 1);
            if (known == count)
                visits[count++] = next;
        }
    return count;
}

/* Counted from the rules, to show that the search misses none. */
static uint32_t reachable_states(enum arbiter_policy policy, uint32_t inputs)
{
    uint32_t orders = 1;
    uint32_t turns = 0;
    for (uint32_t input = 0; input < inputs; input++) {
        orders *= input + 1;
        turns += weights[input];
    }
    const uint32_t states[] = {
        /* The reset state, and each place in the round with its winner held or not. */
        [ARBITER_ROUND_ROBIN] = 1 + 2 * inputs,
        [ARBITER_WEIGHTED] = 1 + 2 * turns,
        [ARBITER_STATIC] = 1 + inputs,
        /* Only the last of an order can be held. */
        [ARBITER_LEAST_RECENT] = 2 * orders,
        /* In each order any subset may wait, with its first held. After a finish, someone who no
         * longer waits stands before all who do. */
        [ARBITER_FIFO] = orders * ((1U << inputs) - 1 + (1U << (inputs - 1))),
        /* Any input or none, in each cycle of the frame. */
        [ARBITER_SLOTS] = (1 + inputs) * inputs * config_of(policy).slot_cycles,
    };
    return states[policy];
}

TEST(small_arbiters_match_their_verilog_in_every_state)
{
    for (enum arbiter_policy policy = 0; policy <= ARBITER_WEIGHTED; policy++)
        for (uint32_t inputs = 1; inputs <= 4; inputs++) {
            struct rig rig = twins_open(config_of(policy), inputs);
            uint32_t states = explore(&rig);
            rig_close(&rig);
            assert_int_equal(states, reachable_states(policy, inputs));
        }
}

/* The load changes now and then, from a lone request to nearly all. Most requests stay until they
 * are served, so that long lines form. */
static void play_at_random(struct rig *rig, struct dice *dice, uint32_t cycles)
{
    const uint32_t arrival_odds[] = {1, 8, 2 * rig->inputs, 8 * rig->inputs};
    uint64_t requests[MOST_WORDS] = {0};
    uint32_t odds = 1;
    for (uint32_t cycle = 0; cycle < cycles; cycle++) {
        if (cycle % 200 == 0) {
            odds = PICK(dice, arrival_odds);
            memset(requests, 0, sizeof requests);
        }
        for (uint32_t input = 0; input < rig->inputs; input++)
            if (!roll(dice, 0, bitset_has(requests, input) ? 60 : odds))
                set_bit(requests, input, !bitset_has(requests, input));
        bool finish = roll(dice, 0, 2);
        uint32_t winner = step(rig, requests, finish, !roll(dice, 0, 500));
        if (finish && winner != NO_WINNER)
            set_bit(requests, winner, !roll(dice, 0, 2));
    }
}

TEST(large_arbiters_match_their_verilog_at_random)
{
    const uint32_t sizes[] = {5, 64, 67};
    const uint32_t slot_cycles[] = {4, 1, 2};
    struct dice dice = {.seed = 4};
    for (enum arbiter_policy policy = 0; policy <= ARBITER_WEIGHTED; policy++)
        for (size_t size = 0; size < COUNT_OF(sizes); size++) {
            uint32_t mixed[66];
            for (size_t input = 0; input < COUNT_OF(mixed); input++)
                mixed[input] = roll(&dice, 1, 4);
            struct rig rig = twins_open(
                (struct arbiter_config){policy, slot_cycles[size], mixed, COUNT_OF(mixed)},
                sizes[size]);
            play_at_random(&rig, &dice, 3000);
            rig_close(&rig);
        }
}

TEST(the_heaviest_weight_matches_its_verilog)
{
    struct rig rig = twins_open(config_of(ARBITER_WEIGHTED), 5);
    uint32_t wins = 0;
    for (uint32_t cycle = 0; cycle < 2 * (3 + 1 + 2 + 1 + 255); cycle++)
        wins += step(&rig, (const uint64_t[MOST_WORDS]){0x1f}, true, false) == 4;
    rig_close(&rig);
    assert_int_equal(wins, 2 * 255);
}

/* Inputs 0 and 66 request and finish in two cycles, so the second grant is bit 2 of word 1. */
static const char *second_grant(const char *parameters, uint64_t expected, uint64_t ignored)
{
    const uint64_t inputs[] = {true, 1, 4};
    struct vectors *vectors = open_verilog(parameters, 67);
    vectors_add(vectors, false, inputs, NULL, NULL);
    vectors_add(vectors, false, inputs, (const uint64_t[]){0, expected},
                (const uint64_t[]){0, ignored});
    return vectors_difference(vectors) ?: "none";
}

TEST(a_wrong_expectation_is_detected)
{
    assert_string_equal(second_grant(".INPUTS(67)", 4, 0), "none");
    assert_contains(second_grant(".INPUTS(67)", 2, 0),
                    "cycle 1: grant_o is 40000000000000000, not 20000000000000000");
    assert_string_equal(second_grant(".INPUTS(67)", 2, 6), "none");
    assert_contains(second_grant(".INPUTS(67)", 2, 4), "cycle 1: grant_o");
}

TEST(a_wrong_bench_is_detected)
{
    assert_contains(second_grant(".INPUTS(68)", 4, 0), "expects 68 bits");
    assert_contains(second_grant(".INPUTS(67), .COLOUR(1)", 4, 0), "COLOUR");
    assert_contains(vectors_difference(open_verilog("", 4)) ?: "none", "no vectors");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(round_robin_words_agrees_with_a_plain_scan),
        cmocka_unit_test(round_robin_gives_equal_shares_to_every_subset),
        cmocka_unit_test(round_robin_goes_on_after_the_last_winner),
        cmocka_unit_test(round_robin_needs_no_memory),
        cmocka_unit_test(a_winner_stays_until_it_finishes_or_withdraws),
        cmocka_unit_test(static_priority_takes_the_lowest),
        cmocka_unit_test(least_recent_takes_the_longest_unserved),
        cmocka_unit_test(fifo_serves_in_order_of_arrival),
        cmocka_unit_test(only_the_owner_of_a_slot_starts),
        cmocka_unit_test(weighted_gives_each_its_weight_in_a_row),
        cmocka_unit_test(saturated_shares_at_the_largest_size),
        cmocka_unit_test(idle_cycles_may_be_skipped),
        cmocka_unit_test(small_arbiters_match_their_verilog_in_every_state),
        cmocka_unit_test(large_arbiters_match_their_verilog_at_random),
        cmocka_unit_test(the_heaviest_weight_matches_its_verilog),
        cmocka_unit_test(a_wrong_expectation_is_detected),
        cmocka_unit_test(a_wrong_bench_is_detected),
    };
    return cmocka_run_group_tests_name("arbiter", tests, NULL, NULL);
}
