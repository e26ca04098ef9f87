/* Every key that BookSim 2 knows, by what we do with it. */
#include "formats/booksim.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* booksim.c reads these, or they have no effect on the topology and traffic that are chosen. */
static const char *const translated[] = {
    "topology",
    "k",
    "n",
    "c",
    "x",
    "y",
    "xr",
    "yr",
    "use_noc_latency",
    "routing_function",
    "num_vcs",
    "vc_buf_size",
    "vc_allocator",
    "vc_allocator()",
    "sw_allocator",
    "sw_allocator()",
    "alloc_iters",
    "routing_delay",
    "vc_alloc_delay",
    "st_prepare_delay",
    "st_final_delay",
    "credit_delay",
    "wait_for_tail_credit",
    "flit_size",
    "traffic",
    "traffic()",
    "perm_seed",
    "packet_size",
    "packet_size_rate",
    "injection_rate",
    "injection_rate_uses_flits",
    "injection_process",
    "injection_process()",
    "burst_alpha",
    "burst_beta",
    "burst_r1",
    "sim_type",
    "warmup_periods",
    "max_samples",
    "sample_period",
    "seed",
};

/* We model these at one value only. */
static const struct {
    const char *key, *value;
} fixed[] = {
    {"router", "iq"},
    {"arb_type", "round_robin"},
    {"sw_alloc_delay", "1"},
    {"subnets", "1"},
    {"classes", "1"},
    {"priority", "none"},
    {"speculative", "0"},
    {"noq", "0"},
    {"input_speedup", "1"},
    {"output_speedup", "1"},
    {"internal_speedup", "1"},
    {"hold_switch_for_packet", "0"},
    {"output_delay", "0"},
    {"output_buffer_size", "-1"},
    {"buf_size", "-1"},
    {"buffer_policy", "private"},
    {"vc_busy_when_full", "0"},
    {"vc_prioritize_empty", "0"},
    {"vc_priority_donation", "0"},
    {"vc_shuffle_requests", "0"},
    {"vct", "0"},
    {"link_failures", "0"},
    {"use_read_write", "0"},
    {"include_queuing", "1"},
    {"measure_stats", "1"},
    {"sim_count", "1"},
    {"sim_power", "0"},
};

/* These cannot change the result. */
static const char *const inert[] = {
    /* When BookSim stops early; we run the full length. */
    "latency_thres",
    "warmup_thres",
    "acc_warmup_thres",
    "stopping_thres",
    "acc_stopping_thres",
    /* What BookSim prints. */
    "print_activity",
    "print_csv_results",
    "deadlock_warn_timeout",
    "viewer_trace",
    "pair_stats",
    "watch_file",
    "watch_flits",
    "watch_packets",
    "watch_transactions",
    "watch_out",
    "stats_out",
    "sent_packets_out",
    /* Parts of features that a fixed key, the topology or sim_type leaves off. */
    "spec_check_elig",
    "spec_check_cred",
    "spec_mask_by_reqs",
    "spec_sw_allocator",
    "private_bufs",
    "private_buf_size",
    "private_buf_start_vc",
    "private_buf_end_vc",
    "max_held_slots",
    "feedback_aging_scale",
    "feedback_offset",
    "fail_seed",
    "class_priority",
    "write_fraction",
    "read_request_begin_vc",
    "read_request_end_vc",
    "read_request_subnet",
    "read_request_size",
    "read_reply_begin_vc",
    "read_reply_end_vc",
    "read_reply_subnet",
    "read_reply_size",
    "write_request_begin_vc",
    "write_request_end_vc",
    "write_request_subnet",
    "write_request_size",
    "write_reply_begin_vc",
    "write_reply_end_vc",
    "write_reply_subnet",
    "write_reply_size",
    "batch_size",
    "batch_count",
    "max_outstanding_requests",
    "power_output_file",
    "tech_file",
    "channel_width",
    "channel_sweep",
    "network_file",
    "channel_file",
    "in_ports",
    "out_ports",
    /* The host's side, in GPU simulators. */
    "use_map",
    "network_count",
    "input_buffer_size",
    "ejection_buffer_size",
    "boundary_buffer_size",
};

static bool listed(const char *key, const char *const *names, size_t count)
{
    for (size_t at = 0; at < count; at++)
        if (same_name(key, names[at]))
            return true;
    return false;
}

static const char *fixed_value(const char *key)
{
    for (size_t at = 0; at < COUNT_OF(fixed); at++)
        if (same_name(key, fixed[at].key))
            return fixed[at].value;
    return NULL;
}

static bool has_value(const struct setting *setting, const char *expected)
{
    const char *text = setting->value.text;
    char *text_end = NULL;
    char *expected_end = NULL;
    return text && (same_name(text, expected) ||
                    (strtod(text, &text_end) == strtod(expected, &expected_end) && !*text_end &&
                     !*expected_end));
}

bool booksim_check_keys(struct settings *config)
{
    char others[sizeof config->error->text / 2] = "";
    const struct setting *first = NULL;
    for (const struct setting *setting = config->entries; setting < config->entries + config->count;
         setting++) {
        const char *only = fixed_value(setting->key);
        if (only ? has_value(setting, only)
                 : listed(setting->key, translated, COUNT_OF(translated)) ||
                       listed(setting->key, inert, COUNT_OF(inert)))
            continue;
        size_t used = strlen(others);
        if (first)
            snprintf(others + used, sizeof others - used, "%s%s",
                     used ? ", " : "; also refused: ", setting->key);
        else
            first = setting;
    }
    if (!first)
        return true;
    if (fixed_value(first->key))
        return settings_fail(config, first->place, "flitloom models only the value %s%s",
                             fixed_value(first->key), others);
    return settings_fail(config, first->place, "not a key of BookSim 2%s", others);
}
