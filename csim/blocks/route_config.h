/* What the route units are given.
 *
 * An address is digits: the lowest is the endpoint's port on its switch. A switch's position is
 * the address of its port 0, with the level of a tree or fly above POSITION_LEVEL. */
#pragma once

#include "blocks/digits.h"

/* In the order of the POLICY parameter of flitloom_route.sv. */
#define ROUTE_UNITS(X)                                                                             \
    X(ROUTE_MESH)                                                                                  \
    X(ROUTE_TORUS)                                                                                 \
    X(ROUTE_FATTREE) X(ROUTE_STAGES) X(ROUTE_FLATFLY) X(ROUTE_DRAGONFLY) X(ROUTE_TABLE)
#define ROUTE_ENUMERATOR(unit) unit,
enum route_unit { ROUTE_UNITS(ROUTE_ENUMERATOR) };

enum {
    POSITION_LEVEL = 27,
    ANY_CLASS = MAX_VCS, /* the class of all VCs, on which packets leave the fabric */
    TABLE_CLASS = 9,     /* a table entry is a port, with the class above this bit */
};

/* The dimension that a bit of an address belongs to. For ROUTE_STAGES, a level's digit: its mask
 * shifted down, and its shift within the choice and the address together. */
struct route_dimension {
    uint32_t mask, size; /* both in place, not shifted down */
    uint16_t first_port;
    uint8_t shift, index;
};

struct route_config {
    enum route_unit unit;
    struct digits address;
    struct digits choice;
    uint32_t local_mask;
    struct route_dimension dimension_at[32];
    uint32_t globals;      /* of a dragonfly router */
    const uint16_t *table; /* [switch][destination switch] */
    uint32_t classes;
    uint32_t class_vcs[ANY_CLASS + 1];
    uint8_t class_of_vc[MAX_VCS];
};

struct route_query {
    uint32_t position;
    uint32_t in_port, in_vc;
    uint32_t address, choice;
};

struct route_answer {
    uint32_t port, vc_class;
};

/* The lowest dimension in which a packet is not yet home; one with no bits once it is. */
INLINE const struct route_dimension *route_next_dimension(const struct route_config *config,
                                                          struct route_query query)
{
    uint32_t differing = (query.address ^ query.position) & ~config->local_mask;
    return &config->dimension_at[lowest_bit(differing | 1U << 31)];
}
