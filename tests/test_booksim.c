/* BookSim's files, and results recorded from BookSim 2 (commit 28f43299). */
#include "support/support.h"

static const char base[] = "topology = mesh; k = 8; n = 2; routing_function = dor;\n"
                           "num_vcs = 4; vc_buf_size = 8; packet_size = 5;\n"
                           "injection_rate_uses_flits = 1;\n"
                           "warmup_periods = 1; max_samples = 4; sample_period = 8000; seed = 1;\n";

#define SEPARABLE                                                                                  \
    " vc_allocator=separable_input_first sw_allocator=separable_input_first routing_delay=0"
#define FATTREE "topology=fattree k=4 n=3 routing_function=nca"
#define TORUS "topology=torus routing_function=dim_order"
#define FLY "topology=fly routing_function=dest_tag"
#define FLATFLY                                                                                    \
    "topology=flatfly k=4 c=4 x=4 y=4 xr=2 yr=2 routing_function=ran_min use_noc_latency=0"

TEST(latency_and_saturation_agree_with_booksim)
{
    static const struct {
        const char *settings;
        double load, latency, tolerance, saturation;
    } curves[] = {
        {"", 0.257, 45.1597, 0.04, 0.394891},
        {"num_vcs=1", 0.147, 44.0376, 0.04, 0.225738},
        {"num_vcs=2 packet_size=1" SEPARABLE, 0.25, 28.5437, 0.04, 0.385335},
        {"packet_size=20" SEPARABLE, 0.187, 70.2971, 0.06, 0.374917},
        {"k=4 num_vcs=2 vc_buf_size=4 packet_size=20 credit_delay=2", 0.22, 69.8143, 0.06,
         0.439844},
        {TORUS, 0.34, 41.9939, 0.04, 0.522488},
        {FATTREE, 0.424, 39.4492, 0.04, 0.652702},
        {FATTREE " traffic=bitcomp num_vcs=2 packet_size=1" SEPARABLE, 0.393, 23.4433, 0.04,
         0.604716},
        {FLY " k=2 n=6 num_vcs=1 packet_size=1", 0.163, 38.7818, 0.04, 0.251489},
        {FLY " k=16 n=1 packet_size=1", 0.408, 7.65875, 0.04, 0.628349},
        {FLATFLY " num_vcs=2 routing_delay=0", 0.372, 23.2121, 0.04, 0.571607},
        {"traffic=transpose num_vcs=2", 0.102, 40.6038, 0.04, 0},
        {TORUS " traffic=tornado num_vcs=2" SEPARABLE, 0.1, 46.2848, 0.04, 0},
        {"topology=dragonflynew k=4 n=1 routing_function=min num_vcs=2 vc_buf_size=256 "
         "max_samples=2 sample_period=1200",
         0.3, 148.586, 0.04, 0},
    };
    for (size_t at = 0; at < COUNT_OF(curves); at++) {
        struct outcome outcome = run_fabric(parse_fabric(
            "base", base, text("%s injection_rate=%g", curves[at].settings, curves[at].load)));
        assert_int_equal(outcome.status, FLITLOOM_DONE);
        assert_near(outcome.results.latency.mean / curves[at].latency, 1, curves[at].tolerance);
        if (curves[at].saturation == 0)
            continue;
        outcome = run_fabric(
            parse_fabric("base", base, text("%s injection_rate=1.0", curves[at].settings)));
        assert_int_equal(outcome.status, FLITLOOM_SATURATED);
        assert_near(outcome.results.accepted / curves[at].saturation, 1, 0.04);
    }
}

static void check_translation(const char *file, const char *overrides, const char *expected)
{
    flitloom_fabric *fabric = parse_fabric("file", file, overrides);
    for (const char *const *pair = words(expected); *pair; pair += 2)
        assert_string_equal(setting(fabric, pair[0]), pair[1]);
    flitloom_fabric_close(fabric);
}

TEST(booksims_defaults_apply)
{
    check_translation(
        "routing_function = dim_order;", "",
        "topology.kind \"torus\" topology.latency 2 router.vcs 16 router.buffer 8 traffic.packet "
        "[1] traffic.load 0.1 run.warmup 3000 run.cycles 7000 run.seed 0");
}

TEST(rates_count_packets_unless_told_otherwise)
{
    check_translation(base, "injection_rate_uses_flits=0 injection_rate=0.02", "traffic.load 0.1");
    check_translation(base,
                      "injection_rate_uses_flits=0 injection_rate=0.1 packet_size={{1,5}} "
                      "packet_size_rate={{3,1}}",
                      "traffic.load 0.2");
}

TEST(later_assignments_win_and_our_own_keys_come_last)
{
    check_translation("topology=mesh; routing_function=dor; num_vcs=2; num_vcs=3;", "",
                      "router.vcs 3");
    check_translation(base, "router.vcs=5 num_vcs=6 vc_buf_size=9", "router.vcs 5 router.buffer 9");
    check_translation(base, "traffic=hotspot({1}) traffic=uniform", "traffic.pattern \"uniform\"");
}

TEST(words_take_parameters)
{
    check_translation(base, "alloc_iters=2 sw_allocator=islip(3)",
                      "router.vc_iterations 2 router.switch_iterations 3");
    check_translation(base, "traffic=randperm(7)",
                      "traffic.pattern \"permutation\" traffic.permutation_seed 7");
    check_translation(base, "traffic=hotspot({0,5})", "traffic.hotspots [0]");
    assert_contains(refusal("x.cfg", base, "traffic=hotspot({{0,5},{1,3,2}})"),
                    "expected 2 weights, not 3");
    assert_contains(refusal("x.cfg", base, "injection_process=on_off(0.1,0.2)"),
                    "write several as ({a,b})");
    check_translation(base, "traffic=hotspot(9)", "traffic.hotspots [9] traffic.hotspot_share 1");
    check_translation(base, "injection_process=on_off burst_alpha=0.01 burst_beta=0.04",
                      "traffic.injection \"bursty\" traffic.burst 25 traffic.duty 0.2");
    check_translation(base, "injection_process=on_off({0.01,-1,0.1})",
                      "traffic.burst 25 traffic.duty 0.2");
}

TEST(files_read_the_same_however_they_are_saved)
{
    static const char *const files[] = {
        "topology = fly;\nk = 5; n = 1;\nrouting_function = dest_tag;\nflit_size = 8;\n",
        "\xef\xbb\xbf// A comment\r\n\r\nTopology\t=\tFLY ;;\r\nk=5;// "
        "k=6;\r\nn=1;routing_function=dest_tag;flit_size=8",
        "[config]\nuse_map = 0\ntopology = fly\nk = 5\nn = 1\nrouting_function = "
        "dest_tag\nflit_size = 8\n",
        "topology = fly\rk = 5.0\rn = 1\rrouting_function = dest_tag\rflit_size = 8\r",
    };
    for (size_t at = 0; at < COUNT_OF(files); at++)
        check_translation(files[at], "",
                          "topology.kind \"fly\" topology.k 5 topology.n 1 router.data_bits 64");
}

TEST(what_we_do_not_model_is_refused_by_name)
{
    static const char *const cases[][2] = {
        {"speculative = 1;", "x.cfg:5: speculative"},
        {"input_speedup = 2;", "x.cfg:5: input_speedup"},
        {"internal_speedup = 1.5;", "internal_speedup"},
        {"sw_alloc_delay = 2;", "sw_alloc_delay"},
        {"st_prepare_delay = 1;", "st_prepare_delay"},
        {"smart_type = a;\nsmart_hops = 8;",
         "smart_type: not a key of BookSim 2; also refused: smart_hops"},
        {"routing_function = valiant;", "routing_function: expected one of dim_order, dor"},
        {"sw_allocator = wavefront;", "sw_allocator"},
        {"topology = cmesh;", "topology"},
        {"sim_type = batch;", "sim_type"},
        {"traffic = diagonal;", "traffic"},
        {"packet_size = {1,5};", "several traffic classes"},
        {"num_vcs = 33;", "x.cfg:5: num_vcs: expected a whole number from 1 to 32"},
        {"topology = torus; num_vcs = 1;", "num_vcs: dimension-order routing needs 2 VCs"},
        {"injection_rate = 0,3;", "decimals take a point"},
        {"k = 4 n = 2;", "x.cfg:5: k: expected ;"},
        {"k = {{{{{{{{{{1}}}}}}}}}};", "at most 8 deep"},
        {"max_samples = 1;", "must exceed warmup_periods"},
        {"c = 4;", "x.cfg:5: c:"},
    };
    for (size_t at = 0; at < COUNT_OF(cases); at++)
        assert_contains(refusal("x.cfg", text("%s%s", base, cases[at][0]), ""), cases[at][1]);
    assert_contains(refusal("x.cfg", base, "num_vc=2"), "argument num_vc: not a key");
    assert_contains(refusal("x.cfg", "topology = mesh;", ""), "routing_function: is missing");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(latency_and_saturation_agree_with_booksim),
        cmocka_unit_test(booksims_defaults_apply),
        cmocka_unit_test(rates_count_packets_unless_told_otherwise),
        cmocka_unit_test(later_assignments_win_and_our_own_keys_come_last),
        cmocka_unit_test(words_take_parameters),
        cmocka_unit_test(files_read_the_same_however_they_are_saved),
        cmocka_unit_test(what_we_do_not_model_is_refused_by_name),
    };
    return cmocka_run_group_tests_name("booksim", tests, NULL, NULL);
}
