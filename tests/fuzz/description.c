/* Feeds both readers. The last line of the input is an override; what opens is run briefly. */
#include "flitloom.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *text = (const char *)data;
    const char *line = memrchr(text, '\n', size);
    size_t length = line ? (size_t)(line + 1 - text) : size;
    char *override = length < size ? strndup(text + length, size - length) : NULL;
    flitloom_error error = {0};
    flitloom_fabric *fabric =
        flitloom_fabric_parse("fuzz", text, length, (const char *const[]){override, NULL}, &error);
    flitloom_sim *sim = fabric ? flitloom_sim_open(fabric, FLITLOOM_PROBED, &error) : NULL;
    flitloom_distances distances;
    if (sim ? !flitloom_sim_advance(sim, 30, &error) ||
                  !flitloom_fabric_distances(fabric, &distances, &error)
            : !*error.text)
        abort();
    flitloom_sim_close(sim);
    flitloom_fabric_close(fabric);
    free(override);
    return 0;
}
