/* YAML descriptions and overrides. */
#include "support/support.h"

TEST(a_description_reads_the_same_however_it_is_written)
{
    static const char *const files[] = {
        "topology: {kind: torus, dims: [4, 3]}\nrouter: {vcs: 2, flow_control: cut-through}\n",
        "\xef\xbb\xbf# title\r\n---\r\nTopology:\r\n  Kind: Torus  \r\n  dims:\r\n  - 4\r\n  - "
        "'3'\r\n\r\nrouter:\r\n  VCs: 2.0\r\n  flow-control: cut_through\r\ntraffic:\r\n",
        "{\"topology\": {\"kind\": \"torus\", \"dims\": [4, 3]}, \"router.vcs\": 2e0, \"router\": "
        "{\"flow_control\": \"cut-through\"}}",
    };
    for (size_t at = 0; at < COUNT_OF(files); at++) {
        flitloom_fabric *fabric = parse_fabric("f.yaml", files[at], "");
        assert_string_equal(setting(fabric, "topology.kind"), "\"torus\"");
        assert_string_equal(setting(fabric, "topology.dims"), "[4, 3]");
        assert_string_equal(setting(fabric, "router.vcs"), "2");
        assert_string_equal(setting(fabric, "router.flow_control"), "\"cut-through\"");
        assert_string_equal(setting(fabric, "router.buffer"), "8");
        flitloom_fabric_close(fabric);
    }
}

TEST(overrides_come_last_and_may_change_the_kind)
{
    flitloom_fabric *fabric =
        parse_fabric("f.yaml",
                     "topology: {kind: mesh, dims: [3]}\nrouter: {vcs: 2, vc_allocator: "
                     "islip}\ntraffic: {pattern: hotspot, hotspots: 1}",
                     "topology.kind=fly topology.k=3 router.vcs=5 router.vcs=7 "
                     "router.allocator=separable traffic.pattern=bitcomp");
    assert_int_equal(flitloom_fabric_summary(fabric).endpoints, 27);
    assert_string_equal(setting(fabric, "router.vcs"), "7");
    assert_string_equal(setting(fabric, "router.vc_allocator"), "\"separable\"");
    assert_string_equal(setting(fabric, "router.switch_allocator"), "\"separable\"");
    assert_string_equal(setting(fabric, "traffic.pattern"), "\"bit-complement\"");
    flitloom_fabric_close(fabric);
}

TEST(a_refusal_names_the_file_the_line_the_key_and_what_would_do)
{
    static const char *const cases[][2] = {
        {"run: {seed: 1}\nrouter:\n  vsc: 2",
         "f.yaml:3: router.vsc: unknown key, or one with no effect here; use router.vcs"},
        {"vcs: 2", "f.yaml:1: vcs: unknown key, or one with no effect here; use router.vcs"},
        {"topology: {kind: mesh, k: 4}",
         "topology.k: unknown key, or one with no effect here; use topology.kind"},
        {"traffic: {burst: 5}", "traffic.burst: unknown key"},
        {"router: {vcs: 0}", "f.yaml:1: router.vcs: expected a whole number from 1 to 32, not '0'"},
        {"router: {vcs: 2.5}", "not '2.5'"},
        {"router: {vcs: -1}", "not '-1'"},
        {"router: {vcs: [2]}", "not a list"},
        {"router:\n  vcs:\n", "router.vcs: has no value"},
        {"run: {seed: 18446744073709551616}", "run.seed: expected a whole number"},
        {"traffic:\n  load: 0,3", "decimals take a point"},
        {"traffic: {load: nan}", "expected a number"},
        {"traffic: {load: 6, packet: 5}", "more than one packet a cycle; the most is 5"},
        {"traffic: {packet: [1, 5], packet_weights: [1]}", "expected 2 weights"},
        {"traffic: {pattern: hotspot, hotspots: [64]}", "from 0 to 63"},
        {"topology: {dims: [3, 2]}\ntraffic: {pattern: shuffle}",
         "f.yaml:2: traffic.pattern: needs a power of two"},
        {"topology: {kind: cube}", "expected one of mesh, torus"},
        {"topology: {kind: mvs, nodes: 48}", "16, 32, 64 or 128"},
        {"topology: {link_latencies: [[0, 9, 2]]}", "no link joins switches 0 and 9"},
        {"topology: {kind: fly}\nrouting: {policy: up-down}", "needs two-way links"},
        {"routing: {policy: minimal}", "use dimension-order"},
        {"router: {flow_control: store-and-forward, buffer: 4}", "holds a whole packet of 5 flits"},
        {"router: {vcs: 2}\nrouter: {vcs: 3}",
         "f.yaml:2: router.vcs: set twice, first at f.yaml:1"},
        {"router:\n\tvcs: 2", "f.yaml:2: not YAML"},
        {"router: {vcs: 2", "not YAML"},
        {"a: &x 1\nb: *x", "f.yaml:2: aliases"},
        {"run: {seed: 1}\n---\nrun: {seed: 2}", "a second document"},
        {"My fabric", "expected keys"},
        {"# nothing\n", "the description is empty"},
    };
    for (size_t at = 0; at < COUNT_OF(cases); at++)
        assert_contains(refusal("f.yaml", cases[at][0], ""), cases[at][1]);
    assert_contains(refusal("f.yaml", "{}", "router.vcs"), "expected key=value");
    assert_contains(refusal("f.yaml", "{}", "router.vcs="), "has no value");
    assert_contains(
        refusal("f.yaml", "topology: {kind: mesh}", "topology.dims=4 topology.kind=fly"),
        "argument topology.dims: unknown key");
}

TEST(sizes_past_the_limits_are_refused)
{
    static const char *const cases[][2] = {
        {"topology.dims=[4096,4096]", "endpoints, and the limit is 4194304"},
        {"topology.dims=[4000000,4000000,4000000,4000000]", "the limit is"},
        {"topology.kind=fattree topology.k=257 topology.n=2", "514 ports, and the limit is 512"},
        {"topology.kind=fly topology.k=512 topology.n=22", "the limit is"},
        {"topology.kind=dragonfly topology.k=100", "the limit is"},
        {"topology.dims=[100,100] routing.policy=up-down", "at most 8192 switches"},
        {"router.buffer=1025", "from 1 to 1024"},
        {"traffic.packet=65536", "from 1 to 65535"},
        {"topology.dims=[[[[[[[[[[1]]]]]]]]]]", "nested too deeply"},
    };
    for (size_t at = 0; at < COUNT_OF(cases); at++)
        assert_contains(refusal("f.yaml", "{}", cases[at][0]), cases[at][1]);
}

TEST(a_message_cannot_carry_control_characters)
{
    assert_null(strchr(refusal("f.yaml", "router: {vcs: \"\\e[2J\"}", ""), '\033'));
}

TEST(a_path_is_read_and_a_missing_one_named)
{
    flitloom_error error;
    write_text(scratch_path("ring"), "topology: {kind: torus, dims: 6}");
    flitloom_fabric *fabric = open_fabric(scratch_path("ring"));
    assert_int_equal(flitloom_fabric_summary(fabric).links, 6);
    flitloom_fabric_close(fabric);
    assert_null(flitloom_fabric_open(scratch_path("absent.yaml"), NULL, &error));
    assert_int_equal(error.code, FLITLOOM_IO);
    assert_contains(error.text, "absent.yaml: No such file");
    assert_null(flitloom_fabric_open("/dev/zero", NULL, &error));
    assert_contains(error.text, "larger than the limit");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_description_reads_the_same_however_it_is_written),
        cmocka_unit_test(overrides_come_last_and_may_change_the_kind),
        cmocka_unit_test(a_refusal_names_the_file_the_line_the_key_and_what_would_do),
        cmocka_unit_test(sizes_past_the_limits_are_refused),
        cmocka_unit_test(a_message_cannot_carry_control_characters),
        cmocka_unit_test(a_path_is_read_and_a_missing_one_named),
    };
    return cmocka_run_group_tests_name("description", tests, NULL, NULL);
}
