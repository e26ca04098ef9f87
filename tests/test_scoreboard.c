/* The scoreboard must object by itself, even where both models share a fault. */
#include "lockstep/scoreboard.h"
#include "support/support.h"

/* A flit of packet 0 of endpoint 0, for endpoint 1, that enters ('>') or leaves ('<'). */
struct event {
    char side;
    uint32_t endpoint;
    bool head, tail;
    uint32_t data;
};

static const char *verdict(const struct event *events)
{
    flitloom_fabric *fabric = open_fabric("mesh topology.dims=2");
    struct scoreboard *scoreboard = scoreboard_open(fabric);
    size_t bytes = flitloom_wire_bytes(fabric);
    flitloom_error fault = {0};
    for (bool ok = true; events->side && ok; events++) {
        char *wires = calloc(flitloom_wire_count(fabric), bytes);
        assert_non_null(wires);
        flitloom_wire *flit =
            (flitloom_wire *)(wires + bytes * (flitloom_fabric_summary(fabric).ports +
                                               (events->side == '<' ? 2 : 0) + events->endpoint));
        *flit = (flitloom_wire){.valid = 1,
                                .credit = 1,
                                .head = events->head,
                                .tail = events->tail,
                                .address = flitloom_fabric_address(fabric, 1)};
        memcpy(flit + 1, &events->data, sizeof events->data);
        ok = scoreboard_observe(scoreboard, 0, wires, &fault);
        free(wires);
    }
    const char *said = fault.code                                  ? text("%s", fault.text)
                       : scoreboard_totals(scoreboard).undelivered ? "missing"
                                                                   : "fine";
    scoreboard_close(scoreboard);
    flitloom_fabric_close(fabric);
    return said;
}

TEST(each_broken_rule_is_named)
{
    const struct event head = {'>', 0, true, false, 7};
    const struct event tail = {'>', 0, false, true, 8};
    const struct event head_out = {'<', 1, true, false, 7};
    const struct event tail_out = {'<', 1, false, true, 8};
    const struct {
        struct event events[6];
        const char *verdict;
    } cases[] = {
        {{head, head_out, tail, tail_out}, "fine"},
        {{head, tail, head_out}, "missing"},
        {{head, tail, head_out, tail_out, head_out}, "twice"},
        {{head, tail, {'<', 0, true, false, 7}}, "misrouted"},
        {{head, tail, tail_out}, "out of order"},
        {{head, tail, head_out, {'<', 1, false, true, 9}}, "other flits"},
        {{head, tail, {'<', 1, true, true, 7}}, "other flits"},
    };
    for (size_t at = 0; at < COUNT_OF(cases); at++)
        assert_contains(verdict(cases[at].events), cases[at].verdict);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_broken_rule_is_named)};
    return cmocka_run_group_tests_name("scoreboard", tests, NULL, NULL);
}
