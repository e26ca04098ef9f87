/* check must catch each fault that is planted in a copy of the Verilog. */
#include "lockstep/build.h"
#include "support/command.h"

#include <sys/stat.h>

#define FABRIC                                                                                     \
    "mesh topology.dims=[3,3] router.vcs=2 router.buffer=3 traffic.load=0.7 run.warmup=0 "         \
    "run.cycles=300"

/* Copies rtl/ with one change, and checks against the copy. */
static const struct reply *check_with(const char *module, const char *right, const char *wrong,
                                      const char *arguments)
{
    bool planted = false;
    mkdir(scratch_path("rtl"), 0700);
    for (const struct file *source = rtl_sources; source->name; source++) {
        const char *at = strstr(source->name, module) ? strstr(source->text, right) : NULL;
        FILE *copy = fopen(scratch_path(text("rtl/%s", source->name)), "w");
        assert_non_null(copy);
        if (at)
            fprintf(copy, "%.*s%s%s", (int)(at - source->text), source->text, wrong,
                    at + strlen(right));
        else
            fputs(source->text, copy);
        fclose(copy);
        planted |= at != NULL;
    }
    assert_true(planted);
    return flitloom(text("check %s --rtl rtl --json", arguments));
}

/* Returns the signal. */
static const char *caught_in(const char *fabric, const char *module, const char *right,
                             const char *wrong)
{
    const struct reply *reply = check_with(module, right, wrong, fabric);
    assert_int_equal(reply->status, 1);
    assert_string_equal(json_string_value(field(reply, "status")), "mismatch");
    assert_int_equal(json_integer_value(field(reply, "first.cycle")) + 1,
                     json_integer_value(field(reply, "cycles")));
    assert_string_not_equal(json_string_value(field(reply, "first.model")),
                            json_string_value(field(reply, "first.rtl")));
    return json_string_value(field(reply, "first.signal"));
}

static const char *caught(const char *module, const char *right, const char *wrong)
{
    return caught_in(FABRIC, module, right, wrong);
}

TEST(an_unchanged_copy_matches_with_the_digest_of_run)
{
    const char *digest =
        text("%s", json_string_value(field(flitloom("run " FABRIC " --json"), "digest")));
    const struct reply *reply = check_with("router", "module", "module", FABRIC " --wave both.vcd");
    assert_int_equal(reply->status, 0);
    assert_string_equal(json_string_value(field(reply, "status")), "match");
    assert_string_equal(json_string_value(field(reply, "digest")), digest);
    assert_int_equal(json_integer_value(field(reply, "flits")),
                     5 * json_integer_value(field(reply, "packets.delivered")));
    char *wave = read_text(scratch_path("both.vcd"));
    assert_non_null(strstr(wave, "$scope module rtl $end"));
    free(wave);
}

TEST(a_switch_allocator_pointer_that_moves_without_a_match)
{
    assert_contains(
        caught("switch_allocator", "if (|pairs[p*PORTS+:PORTS])", "if (|picks[p*PORTS+:PORTS])"),
        "switch");
}

TEST(a_vc_allocator_pointer_that_never_moves)
{
    assert_contains(caught("vc_allocator", "else if (accepted)", "else if (1'b0)"), "switch");
}

TEST(a_credit_count_that_starts_one_short)
{
    caught("credits", "credits_q <= FILL_BITS'(BUFFER)", "credits_q <= FILL_BITS'(BUFFER - 1)");
}

TEST(routes_that_take_the_dimensions_in_the_wrong_order)
{
    assert_contains(caught("route_grid", "for (int d = DIGITS - 1; d > 0; d--)",
                           "for (int d = 1; d < DIGITS; d++)"),
                    ".valid");
}

TEST(a_data_bit_that_is_stuck_at_one_input)
{
    const char *data = "data_i[p*DATA_BITS+:DATA_BITS]";
    assert_contains(caught("router", data, text("%s | DATA_BITS'(p == 3) << 17", data)), ".data");
}

TEST(a_register_without_its_reset)
{
    caught("output_unit", "if (rst_i) taken_q <= '0;", "if (rst_i) taken_q <= taken_q;");
}

TEST(a_fault_in_each_other_kind_of_switch)
{
    static const struct {
        const char *fabric, *module, *right, *wrong;
    } faults[] = {
        {"bus topology.ports=4 router.buffer=2 traffic.pattern=hotspot", "flitloom_bus",
         "(claiming_q & ~grant) | heir", "claiming_q & ~grant"},
        {"crossbar topology.ports=4 topology.groups=[[0,1],[1,2]] traffic.multicast=0.5",
         "flitloom_crossbar", "(~multicast_i | token)", "(~multicast_i | '1)"},
        {"crossbar topology.ports=4 topology.queues=voq", "voq_crossbar", "& ~locked_i;", ";"},
        {"delta topology.stages=2", "flitloom_delta", "favoured_q + 1'b1", "favoured_q"},
        {"benes topology.ports=8", "flitloom_circuit", "load_i && conflicts == '0", "load_i"},
    };
    for (size_t at = 0; at < COUNT_OF(faults); at++) {
        char fabric[256];
        snprintf(fabric, sizeof fabric,
                 "%s traffic.load=0.9 traffic.packet=3 run.warmup=0 run.cycles=300",
                 faults[at].fabric);
        assert_int_equal(flitloom(text("check %s", fabric))->status, 0);
        caught_in(fabric, faults[at].module, faults[at].right, faults[at].wrong);
    }
}

TEST(a_failed_assertion_is_a_mismatch_and_keeps_the_json_clean)
{
    assert_string_equal(
        caught("fifo", "endmodule",
               "always @(posedge clk_i) if (!rst_i) assert (fill_o < 3);\nendmodule"),
        "verilog");
}

TEST(verilog_that_does_not_build_is_bad_input)
{
    const struct reply *reply = check_with("fifo", "endmodule", "end module", FABRIC);
    assert_int_equal(reply->status, 2);
    assert_contains(reply->err, "flitloom_fifo.sv:");
    assert_int_equal(flitloom("check mesh --rtl absent")->status, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unchanged_copy_matches_with_the_digest_of_run),
        cmocka_unit_test(a_switch_allocator_pointer_that_moves_without_a_match),
        cmocka_unit_test(a_vc_allocator_pointer_that_never_moves),
        cmocka_unit_test(a_credit_count_that_starts_one_short),
        cmocka_unit_test(routes_that_take_the_dimensions_in_the_wrong_order),
        cmocka_unit_test(a_data_bit_that_is_stuck_at_one_input),
        cmocka_unit_test(a_register_without_its_reset),
        cmocka_unit_test(a_fault_in_each_other_kind_of_switch),
        cmocka_unit_test(a_failed_assertion_is_a_mismatch_and_keeps_the_json_clean),
        cmocka_unit_test(verilog_that_does_not_build_is_bad_input),
    };
    return cmocka_run_group_tests_name("faults", tests, NULL, NULL);
}
