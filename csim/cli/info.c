#include "cli/cli.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static json_t *settings_json(const flitloom_fabric *fabric)
{
    json_t *settings = json_object();
    const char *key = NULL;
    const char *value = NULL;
    /* A seed can pass what a JSON integer holds here; it then stays text. */
    for (size_t at = 0; flitloom_fabric_setting(fabric, at, &key, &value); at++)
        json_object_set_new(settings, key,
                            json_loads(value, JSON_DECODE_ANY, NULL) ?: json_string(value));
    return settings;
}

static void print_settings(const flitloom_fabric *fabric)
{
    static const char *const sections[] = {"topology.", "switch.",  "router.",
                                           "routing.",  "traffic.", "run."};
    const char *key = NULL;
    const char *value = NULL;
    for (size_t section = 0; section < sizeof sections / sizeof *sections; section++) {
        bool started = false;
        for (size_t at = 0; flitloom_fabric_setting(fabric, at, &key, &value); at++) {
            int quoted = *value == '"';
            if (strncmp(key, sections[section], strlen(sections[section])) != 0)
                continue;
            printf("%s%-28s %.*s\n", started ? "" : "\n", key, (int)strlen(value) - 2 * quoted,
                   value + quoted);
            started = true;
        }
    }
}

static enum exit_status info(const flitloom_fabric *fabric, const struct options *options)
{
    flitloom_summary summary = flitloom_fabric_summary(fabric);
    flitloom_distances distances;
    flitloom_error error;
    if (!flitloom_fabric_distances(fabric, &distances, &error))
        return report_error(&error);
    if (options->json) {
        report_json(json_pack(
            "{s:i, s:i, s:i, s:o, s:o, s:s?, s:i, s:i, s:i, s:f, s:s, s:i, s:b, s:b, s:o}",
            "endpoints", summary.endpoints, "inputs", summary.senders, "outputs", summary.receivers,
            "stages", summary.stages ? json_count(summary.stages) : json_null(), "crosspoints",
            json_count(summary.crosspoints), "blocking", summary.blocking, "switches",
            summary.switches, "links", summary.links, "diameter", distances.diameter,
            "mean_distance", distances.mean, "routing", summary.routing, "vc_classes",
            summary.vc_classes, "shortest_paths", summary.shortest_paths, "deadlock_free",
            summary.deadlock_free, "settings", settings_json(fabric)));
        return EXIT_DONE;
    }
    report_row("endpoints", "%u", summary.endpoints);
    if (summary.senders != summary.receivers)
        report_row("", "the first %u send, and the first %u receive", summary.senders,
                   summary.receivers);
    report_row("switches", "%u", summary.switches);
    report_row("links", "%u", summary.links);
    report_row("crosspoints", "%" PRIu64, summary.crosspoints);
    if (summary.stages)
        report_row("stages", "%u; %s", summary.stages, summary.blocking);
    report_row("diameter", "%u", distances.diameter);
    report_row("mean distance", "%.6f", distances.mean);
    report_row("routing", "%s, on %u class%s of VCs; %s", summary.routing, summary.vc_classes,
               summary.vc_classes > 1 ? "es" : "",
               summary.shortest_paths ? "shortest paths"
                                      : "some paths may be longer than the shortest");
    report_row("deadlock-free", "%s",
               summary.deadlock_free ? "yes" : "no: the channel dependencies have a cycle");
    print_settings(fabric);
    return EXIT_DONE;
}

const struct command info_command = {
    "info",
    "structure, deadlock verdict, resolved settings",
    "Prints a fabric's size and distances, whether its routes can deadlock, and every setting.",
    TAKES_FABRIC,
    info,
};
