#include "lockstep/scoreboard.h"

#include "base/error.h"
#include "base/hash.h"

#include <search.h>
#include <stdlib.h>

/* The flits of a packet that have passed one side, in order. */
struct tally {
    uint64_t hash;
    uint32_t flits;
    bool ended;
};

/* One for each endpoint that a packet must reach. */
struct record {
    uint64_t identity;
    uint32_t address;
    struct tally sent, received;
};

struct scoreboard {
    const flitloom_fabric *fabric;
    flitloom_summary summary;
    size_t wire_bytes;
    void *records; /* a search tree */
    struct scoreboard_totals totals;
};

struct scoreboard *scoreboard_open(const flitloom_fabric *fabric)
{
    struct scoreboard *scoreboard = malloc(sizeof *scoreboard);
    if (scoreboard)
        *scoreboard = (struct scoreboard){.fabric = fabric,
                                          .summary = flitloom_fabric_summary(fabric),
                                          .wire_bytes = flitloom_wire_bytes(fabric)};
    return scoreboard;
}

void scoreboard_close(struct scoreboard *scoreboard)
{
    if (scoreboard)
        tdestroy(scoreboard->records, free);
    free(scoreboard);
}

static int compare_records(const void *a, const void *b)
{
    const struct record *left = a;
    const struct record *right = b;
    if (left->identity != right->identity)
        return left->identity < right->identity ? -1 : 1;
    return (left->address > right->address) - (left->address < right->address);
}

static struct record *find_record(struct scoreboard *scoreboard, const flitloom_wire *flit,
                                  uint32_t address)
{
    struct record key = {.identity = packet_identity(flit->source, flit->sequence),
                         .address = address};
    struct record **found = tfind(&key, &scoreboard->records, compare_records);
    return found ? *found : NULL;
}

static bool broken(flitloom_error *fault, const flitloom_wire *flit, uint32_t endpoint,
                   const char *rule)
{
    return fail(fault, FLITLOOM_INVALID, "packet %u of endpoint %u %s at endpoint %u",
                flit->sequence, flit->source, rule, endpoint);
}

/* False if the flit is out of place in its packet. */
static bool count_flit(const struct scoreboard *scoreboard, struct tally *tally,
                       const flitloom_wire *flit)
{
    const uint32_t *data = (const uint32_t *)(flit + 1);
    if (tally->ended || flit->head != (tally->flits == 0))
        return false;
    for (size_t word = 0; word < (scoreboard->wire_bytes - sizeof *flit) / sizeof *data; word++)
        tally->hash = hash_pair(tally->hash, data[word]);
    tally->flits++;
    tally->ended = flit->tail;
    return true;
}

static bool expect_at(struct scoreboard *scoreboard, const flitloom_wire *flit, uint32_t endpoint,
                      uint32_t address, flitloom_error *fault)
{
    struct record *record = find_record(scoreboard, flit, address);
    if (!record) {
        record = malloc(sizeof *record);
        if (record)
            *record = (struct record){.identity = packet_identity(flit->source, flit->sequence),
                                      .address = address};
        if (!record || !tsearch(record, &scoreboard->records, compare_records)) {
            free(record);
            return fail_memory(fault);
        }
        scoreboard->totals.undelivered++;
    }
    return count_flit(scoreboard, &record->sent, flit) ||
           broken(fault, flit, endpoint, "enters out of order");
}

static bool observe_sent(struct scoreboard *scoreboard, const flitloom_wire *flit,
                         uint32_t endpoint, flitloom_error *fault)
{
    if (!scoreboard->summary.groups || !flit->choice)
        return expect_at(scoreboard, flit, endpoint, flit->address, fault);
    const uint32_t *members = NULL;
    for (uint32_t at = flitloom_fabric_group(scoreboard->fabric, flit->choice - 1, &members); at--;)
        if (!expect_at(scoreboard, flit, endpoint,
                       flitloom_fabric_address(scoreboard->fabric, members[at]), fault))
            return false;
    return true;
}

static bool observe_received(struct scoreboard *scoreboard, const flitloom_wire *flit,
                             uint32_t endpoint, uint64_t cycle, flitloom_error *fault)
{
    struct record *record =
        find_record(scoreboard, flit, flitloom_fabric_address(scoreboard->fabric, endpoint));
    if (!record)
        return broken(fault, flit, endpoint, "arrives twice, unsent or misrouted");
    if (!count_flit(scoreboard, &record->received, flit))
        return broken(fault, flit, endpoint, "arrives out of order");
    scoreboard->totals.flits++;
    if (!flit->tail)
        return true;
    if (!record->sent.ended || record->sent.flits != record->received.flits ||
        record->sent.hash != record->received.hash)
        return broken(fault, flit, endpoint, "arrives with other flits than were sent");
    scoreboard->totals.digest +=
        flitloom_digest_term(cycle, endpoint, flit->source, flit->sequence);
    scoreboard->totals.undelivered--;
    tdelete(record, &scoreboard->records, compare_records);
    free(record);
    return true;
}

bool scoreboard_observe(struct scoreboard *scoreboard, uint64_t cycle, const void *wires,
                        flitloom_error *fault)
{
    uint32_t endpoints = scoreboard->summary.endpoints;
    const char *next = wires;
    for (uint32_t port = 0; port < scoreboard->summary.ports;
         port++, next += scoreboard->wire_bytes)
        scoreboard->totals.undelivered -= ((const flitloom_wire *)next)->dropped;
    for (uint32_t at = 0; at < 2 * endpoints; at++, next += scoreboard->wire_bytes) {
        const flitloom_wire *flit = (const flitloom_wire *)next;
        if (flit->valid && flit->credit &&
            !(at < endpoints ? observe_sent(scoreboard, flit, at, fault)
                             : observe_received(scoreboard, flit, at - endpoints, cycle, fault)))
            return false;
    }
    return true;
}

struct scoreboard_totals scoreboard_totals(const struct scoreboard *scoreboard)
{
    return scoreboard->totals;
}
