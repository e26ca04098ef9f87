#include "cli/cli.h"

#include <stdio.h>

static const struct {
    flitloom_shelf shelf;
    const char *field, *title;
} shelves[] = {
    {FLITLOOM_FABRICS, "fabrics", "Shipped fabrics"},
    {FLITLOOM_TOPOLOGIES, "kinds", "topology.kind"},
    {FLITLOOM_POLICIES, "policies", "routing.policy"},
    {FLITLOOM_PATTERNS, "patterns", "traffic.pattern"},
};

static enum exit_status list(const flitloom_fabric *fabric, const struct options *options)
{
    (void)fabric;
    json_t *object = options->json ? json_object() : NULL;
    for (size_t at = 0; at < sizeof shelves / sizeof *shelves; at++) {
        flitloom_item item;
        if (object)
            json_object_set_new(object, shelves[at].field, json_array());
        else
            printf("%s%s\n", at ? "\n" : "", shelves[at].title);
        for (size_t index = 0; flitloom_catalogue_item(shelves[at].shelf, index, &item); index++)
            if (object)
                json_array_append_new(
                    json_object_get(object, shelves[at].field),
                    json_pack("{s:s, s:s}", "name", item.name, "summary", item.summary));
            else
                printf("  %-16s %s\n", item.name, item.summary);
    }
    if (object)
        report_json(object);
    return EXIT_DONE;
}

const struct command list_command = {
    "list",
    "shipped fabrics, kinds and policies",
    "Lists the shipped fabrics, topology kinds, routing policies and traffic patterns.",
    0,
    list,
};
