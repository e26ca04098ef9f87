/* Value change dumps (IEEE 1364, clause 18). A cycle is 10 ns, and starts as the clock rises. */
#include "base/arena.h"
#include "base/draft.h"
#include "base/error.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FIELDS = 16, BUFFER_BYTES = 1 << 18, LINE_BYTES = 8192, CLOCK_ID = 0 };

struct flitloom_wave {
    struct draft draft;
    struct arena arena;
    size_t scopes, wire_bytes;
    uint32_t wires;
    flitloom_field fields[MAX_FIELDS];
    uint32_t field_count;
    uint8_t *last; /* [scope][wire] */
    bool started;
    uint64_t next_cycle;
    char *buffer, *end;
    char bits[256][8]; /* each byte in binary */
};

static char *put_id(char *to, size_t id)
{
    enum { FIRST = '!', COUNT = '~' - '!' + 1 };
    do
        *to++ = (char)(FIRST + id % COUNT);
    while (id /= COUNT);
    return to;
}

static size_t signal_id(const flitloom_wave *wave, size_t scope, uint32_t wire, uint32_t field)
{
    return CLOCK_ID + 1 + (scope * wave->wires + wire) * wave->field_count + field;
}

static void declare_wire(flitloom_wave *wave, size_t scope, uint32_t wire, const char *name)
{
    FILE *stream = wave->draft.stream;
    fprintf(stream, "$scope module %s $end\n", name);
    for (uint32_t at = 0; at < wave->field_count; at++) {
        const flitloom_field *field = &wave->fields[at];
        char id[16] = "";
        put_id(id, signal_id(wave, scope, wire, at));
        fprintf(stream, "$var wire %u %s %s", field->bits, id, field->name);
        if (field->bits > 1)
            fprintf(stream, " [%u:0]", field->bits - 1);
        fputs(" $end\n", stream);
    }
    fputs("$upscope $end\n", stream);
}

static void declare_scope(flitloom_wave *wave, const flitloom_fabric *fabric, size_t scope)
{
    flitloom_summary summary = flitloom_fabric_summary(fabric);
    for (uint32_t node = 0, first = 0; node < summary.switches + summary.endpoints; node++) {
        bool endpoint = node >= summary.switches;
        uint32_t ports = flitloom_fabric_node_ports(fabric, node);
        for (uint32_t at = 0; at < (endpoint ? 3 : ports); at++) {
            uint32_t wire = first + at * (endpoint ? summary.endpoints : 1);
            char name[48];
            flitloom_wire_name(fabric, wire, name, sizeof name);
            const char *dot = strchr(name, '.');
            if (at == 0)
                fprintf(wave->draft.stream, "$scope module %.*s $end\n", (int)(dot - name), name);
            declare_wire(wave, scope, wire, dot + 1);
        }
        fputs("$upscope $end\n", wave->draft.stream);
        first += ports;
    }
}

static bool write_header(flitloom_wave *wave, const flitloom_fabric *fabric,
                         const char *const *scopes, flitloom_error *error)
{
    FILE *stream = wave->draft.stream;
    fputs("$version flitloom " FLITLOOM_VERSION " $end\n$timescale 1ns $end\n"
          "$scope module fabric $end\n$var wire 1 ! clk $end\n",
          stream);
    for (size_t scope = 0; scope < wave->scopes; scope++) {
        const char *name = scopes[scope];
        while (isalnum((unsigned char)*name) || *name == '_')
            name++;
        if (*name || name == scopes[scope])
            return fail(error, FLITLOOM_INVALID,
                        "a scope's name is letters, digits and _, not '%s'", scopes[scope]);
        fprintf(stream, "$scope module %s $end\n", scopes[scope]);
        declare_scope(wave, fabric, scope);
        fputs("$upscope $end\n", stream);
    }
    fputs("$upscope $end\n$enddefinitions $end\n", stream);
    return true;
}

flitloom_wave *flitloom_wave_open(const flitloom_fabric *fabric, const char *path,
                                  const char *const *scopes, size_t count, flitloom_error *error)
{
    flitloom_wave *wave = calloc(1, sizeof *wave);
    if (!wave) {
        fail_memory(error);
        return NULL;
    }
    wave->scopes = count;
    wave->wires = flitloom_wire_count(fabric);
    wave->wire_bytes = flitloom_wire_bytes(fabric);
    for (size_t at = 0; flitloom_wire_field(fabric, at, &wave->fields[wave->field_count]); at++)
        wave->field_count += wave->fields[wave->field_count].bits > 0;
    for (unsigned at = 0; at < 256 * 8; at++)
        wave->bits[at / 8][at % 8] = (char)('0' + (at / 8 >> (7 - at % 8) & 1));
    wave->last = arena_alloc(&wave->arena, count, wave->wires * wave->wire_bytes);
    wave->end = ARENA_NEW(&wave->arena, wave->buffer, BUFFER_BYTES + LINE_BYTES);
    if ((!wave->arena.failed || fail_memory(error)) && draft_open(&wave->draft, path, error) &&
        write_header(wave, fabric, scopes, error))
        return wave;
    flitloom_wave_discard(wave);
    return NULL;
}

static bool flush(flitloom_wave *wave, flitloom_error *error)
{
    size_t count = (size_t)(wave->end - wave->buffer);
    wave->end = wave->buffer;
    return draft_write(&wave->draft, wave->buffer, count, error);
}

static void put_change(flitloom_wave *wave, const uint8_t *value, uint32_t bits, size_t id)
{
    char *to = wave->end;
    if (bits == 1) {
        *to++ = (char)('0' + (*value & 1));
    } else {
        uint32_t byte = (bits - 1) / 8;
        while (byte && !value[byte])
            byte--;
        uint32_t leading = max_u32(1, bits_for(value[byte] + 1U));
        *to++ = 'b';
        memcpy(to, wave->bits[(uint8_t)(value[byte] << (8 - leading))], 8);
        for (to += leading; byte--; to += 8)
            memcpy(to, wave->bits[value[byte]], 8);
        *to++ = ' ';
    }
    to = put_id(to, id);
    *to++ = '\n';
    wave->end = to;
}

static void put_wire(flitloom_wave *wave, const uint8_t *now, const uint8_t *last, size_t first_id)
{
    for (uint32_t at = 0; at < wave->field_count; at++) {
        const flitloom_field *field = &wave->fields[at];
        bool changed = !wave->started;
        for (uint32_t byte = field->offset; byte < field->offset + field->bytes && !changed; byte++)
            changed = now[byte] != last[byte];
        if (changed)
            put_change(wave, now + field->offset, field->bits, first_id + at);
    }
}

bool flitloom_wave_sample(flitloom_wave *wave, uint64_t cycle, const void *const *wires,
                          flitloom_error *error)
{
    if (cycle < wave->next_cycle)
        return fail(error, FLITLOOM_INVALID, "a wave's cycles must rise");
    wave->next_cycle = cycle + 1;
    wave->end += sprintf(wave->end, "#%.0" PRIu64 "0\n1!\n", cycle);
    uint8_t *last = wave->last;
    for (size_t scope = 0; scope < wave->scopes; scope++) {
        const uint8_t *now = wires[scope];
        for (uint32_t wire = 0; wire < wave->wires;
             wire++, now += wave->wire_bytes, last += wave->wire_bytes) {
            if (wave->started && !memcmp(now, last, wave->wire_bytes))
                continue;
            put_wire(wave, now, last, signal_id(wave, scope, wire, 0));
            memcpy(last, now, wave->wire_bytes);
            if (wave->end - wave->buffer > BUFFER_BYTES && !flush(wave, error))
                return false;
        }
    }
    wave->started = true;
    wave->end += sprintf(wave->end, "#%.0" PRIu64 "5\n0!\n", cycle);
    return wave->end - wave->buffer <= BUFFER_BYTES || flush(wave, error);
}

bool flitloom_wave_close(flitloom_wave *wave, flitloom_error *error)
{
    wave->end += sprintf(wave->end, "#%.0" PRIu64 "0\n", wave->next_cycle);
    bool ok = flush(wave, error) && draft_commit(&wave->draft, error);
    flitloom_wave_discard(wave);
    return ok;
}

void flitloom_wave_discard(flitloom_wave *wave)
{
    if (!wave)
        return;
    draft_close(&wave->draft);
    arena_free(&wave->arena);
    free(wave);
}
