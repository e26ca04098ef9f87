/* The names, fields and exit statuses that scripts rely on. */
#include "support/command.h"

TEST(run_prints_the_librarys_results_as_json)
{
    struct outcome outcome = run("fattree traffic.load=0.25");
    const struct reply *reply = flitloom("run fattree --threads 1 traffic.load=0.25 --json");
    assert_int_equal(reply->status, 0);
    assert_string_equal(reply->err, "");
    assert_string_equal(json_string_value(field(reply, "status")), "ok");
    assert_int_equal(strtoull(json_string_value(field(reply, "digest")), NULL, 16),
                     outcome.results.digest);
    const flitloom_results *r = &outcome.results;
    const struct {
        const char *path;
        double value;
    } numbers[] = {
        {"cycles", (double)outcome.cycles},
        {"endpoints", 64},
        {"offered", 0.25},
        {"accepted", r->accepted},
        {"latency.mean", r->latency.mean},
        {"latency.p50", (double)r->latency.p50},
        {"latency.p99", (double)r->latency.p99},
        {"latency.max", (double)r->latency.max},
        {"hops", r->hops},
        {"flit_hops", (double)r->flit_hops},
        {"packets.created", (double)r->created},
        {"packets.delivered", (double)r->created},
        {"packets.dropped", 0},
        {"packets.in_flight", 0},
    };
    for (size_t at = 0; at < COUNT_OF(numbers); at++)
        assert_near(json_number_value(field(reply, numbers[at].path)), numbers[at].value, 1e-9);
    assert_contains(flitloom("run fattree traffic.load=0.25")->out,
                    text("mean %.2f", r->latency.mean));
}

TEST(saturation_is_a_result_and_deadlock_a_failure)
{
    const struct reply *reply = flitloom("run mesh traffic.load=1 run.cycles=1000 --json");
    assert_int_equal(reply->status, 0);
    assert_string_equal(json_string_value(field(reply, "status")), "saturated");
    const char *ring = "torus topology.dims=8 router.vcs=1 router.buffer=2 routing.policy=shortest "
                       "traffic.pattern=tornado traffic.load=1";
    reply = flitloom(text("run %s --json", ring));
    assert_int_equal(reply->status, 1);
    assert_string_equal(json_string_value(field(reply, "status")), "deadlock");
    assert_true(json_array_size(field(reply, "deadlock")) >= 8);
    assert_contains(flitloom(text("run %s", ring))->out,
                    "switch7.port1 -> switch0.port2, VC 0: packet");
    reply = flitloom(text("check %s --json", ring));
    assert_int_equal(reply->status, 1);
    assert_string_equal(json_string_value(field(reply, "status")), "deadlock");
    assert_true(json_is_false(field(flitloom(text("info %s --json", ring)), "deadlock_free")));
}

TEST(no_packets_give_no_latency)
{
    assert_true(json_is_null(field(flitloom("run mesh traffic.load=0 --json"), "latency.mean")));
}

TEST(info_and_list_describe_fabrics)
{
    const struct reply *reply = flitloom("info mvs1000-32 --json");
    assert_int_equal(json_integer_value(field(reply, "endpoints")), 32);
    assert_int_equal(json_integer_value(field(reply, "switches")), 32);
    assert_int_equal(json_integer_value(field(reply, "links")), 56);
    assert_int_equal(json_integer_value(field(reply, "diameter")), 5);
    assert_near(json_real_value(field(reply, "mean_distance")), 2.911290, 1e-6);
    assert_true(json_is_true(field(reply, "deadlock_free")));
    assert_int_equal(
        json_integer_value(json_object_get(field(reply, "settings"), "topology.nodes")), 32);
    assert_contains(flitloom("info mesh")->out, "topology.dims                [8, 8]");
    assert_contains(flitloom("list")->out, "  mvs100-16 ");
    assert_int_equal(json_array_size(field(flitloom("list --json"), "patterns")), 9);
}

TEST(a_booksim_file_takes_its_own_keys_as_arguments)
{
    write_text(scratch_path("config"), "topology = mesh;\nrouting_function = dor;\n");
    assert_int_equal(json_integer_value(field(flitloom("info config k=3 --json"), "endpoints")), 9);
}

TEST(each_command_has_help)
{
    for (const char *const *name = (const char *const[]){"run", "check", "info", "list", NULL};
         *name; name++) {
        assert_contains(flitloom("--help")->out, text("  %s ", *name));
        const struct reply *reply = flitloom(text("%s --help", *name));
        assert_int_equal(reply->status, 0);
        assert_contains(reply->out, text("Usage: flitloom %s", *name));
    }
}

TEST(bad_usage_exits_with_2_and_says_why)
{
    static const char *const cases[][2] = {
        {"", "Usage"},
        {"walk", "unknown command walk"},
        {"run", "name a fabric"},
        {"run mush", "flitloom list"},
        {"run mesh --rtl x", "unknown option --rtl"},
        {"run mesh -x", "unknown option -x"},
        {"info mesh --wave x", "unknown option --wave"},
        {"run mesh --wave", "a value must follow --wave"},
        {"run mesh --threads 0", "--threads"},
        {"list mesh", "unexpected argument"},
        {"run mesh router.vsc=2 --json", "router.vsc"},
        {"run mesh --wave absent/x.vcd", "absent/x.vcd"},
        {"run mesh --wave /dev/full", "No space left"},
    };
    for (size_t at = 0; at < COUNT_OF(cases); at++) {
        const struct reply *reply = flitloom(cases[at][0]);
        assert_int_equal(reply->status, 2);
        assert_string_equal(reply->out, "");
        assert_contains(reply->err, cases[at][1]);
    }
}

TEST(a_failed_command_leaves_the_old_wave)
{
    write_text(scratch_path("kept.vcd"), "precious");
    assert_int_equal(flitloom("check mesh --rtl absent --wave kept.vcd")->status, 2);
    char *kept = read_text(scratch_path("kept.vcd"));
    assert_string_equal(kept, "precious");
    free(kept);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(run_prints_the_librarys_results_as_json),
        cmocka_unit_test(saturation_is_a_result_and_deadlock_a_failure),
        cmocka_unit_test(no_packets_give_no_latency),
        cmocka_unit_test(info_and_list_describe_fabrics),
        cmocka_unit_test(a_booksim_file_takes_its_own_keys_as_arguments),
        cmocka_unit_test(each_command_has_help),
        cmocka_unit_test(bad_usage_exits_with_2_and_says_why),
        cmocka_unit_test(a_failed_command_leaves_the_old_wave),
    };
    return cmocka_run_group_tests_name("cli", tests, NULL, NULL);
}
