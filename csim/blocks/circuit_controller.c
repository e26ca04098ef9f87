/* A tier is two columns of outer switches, each switch with one link to each middle. A Clos network
 * is one tier. A Benes network is a tier whose two middles are Benes networks of half the size, so
 * one way to rearrange serves both. */
#include "blocks/circuit_controller.h"

enum side { ENTRY, EXIT, SIDES };

static uint16_t *new_vacancies(struct arena *arena, size_t count)
{
    uint16_t *circuits;
    if (ARENA_NEW(arena, circuits, count))
        for (size_t index = 0; index < count; index++)
            circuits[index] = NO_CIRCUIT;
    return circuits;
}

void controller_open(struct circuit_controller *controller, struct circuit_shape shape,
                     struct arena *arena)
{
    uint32_t ports = circuit_ports(&shape);
    *controller = (struct circuit_controller){
        .shape = shape,
        .tiers = shape.levels ? shape.levels - 1 : 1,
        .middles = shape.levels ? 2 : shape.m,
        .side_links = circuit_width(&shape, 0),
    };
    controller->output_of = new_vacancies(arena, ports);
    controller->input_of = new_vacancies(arena, ports);
    controller->old_route = new_vacancies(arena, ports);
    controller->holders =
        new_vacancies(arena, (size_t)controller->tiers * SIDES * controller->side_links);
    ARENA_NEW(arena, controller->settings, circuit_first(&shape, circuit_stages(&shape)));
    ARENA_NEW(arena, controller->moved, ports);
    ARENA_NEW(arena, controller->route, ports);
    ARENA_NEW(arena, controller->tiers_held, ports);
    ARENA_NEW(arena, controller->chains[ENTRY], ports);
    ARENA_NEW(arena, controller->chains[EXIT], ports);
}

/* Turns on or off the multiplexers of a circuit that goes by `route`. */
static void set_path(struct circuit_controller *controller, uint32_t input, uint32_t route, bool on)
{
    const struct circuit_shape *shape = &controller->shape;
    uint16_t *settings = controller->settings;
    uint32_t output = controller->output_of[input];
    if (!shape->levels) {
        uint32_t first = input / shape->n, last = output / shape->n;
        settings[first * shape->m + route] = (uint16_t)(on ? input % shape->n + 1 : 0);
        settings[circuit_first(shape, 1) + route * shape->r + last] =
            (uint16_t)(on ? first + 1 : 0);
        settings[circuit_first(shape, 2) + output] = (uint16_t)(on ? route + 1 : 0);
        return;
    }
    for (uint32_t stage = 0, mux = input; stage < circuit_stages(shape); stage++) {
        uint32_t bit = circuit_benes_bit(shape, stage);
        uint32_t select = mux >> bit & 1;
        uint32_t goal = stage < controller->tiers ? route : output;
        mux ^= (mux ^ goal) & UINT32_C(1) << bit;
        settings[circuit_first(shape, stage) + mux] = (uint16_t)(on ? select + 1 : 0);
    }
}

INLINE uint32_t middle_of(const struct circuit_controller *controller, uint32_t circuit,
                          uint32_t tier)
{
    uint32_t route = controller->route[circuit];
    return controller->shape.levels ? route >> tier & 1 : route;
}

INLINE void choose_middle(struct circuit_controller *controller, uint32_t circuit, uint32_t tier,
                          uint32_t middle)
{
    controller->route[circuit] ^=
        (uint16_t)((middle_of(controller, circuit, tier) ^ middle) << tier);
}

/* The holders, by middle, of the links of the outer switch that a circuit passes. Which switch that
 * is depends on its route through the tiers further out alone. */
INLINE uint16_t *links_at(const struct circuit_controller *controller, uint32_t circuit,
                          uint32_t tier, enum side side)
{
    uint32_t port = side == ENTRY ? circuit : controller->output_of[circuit];
    uint32_t outer = controller->shape.levels ? port >> (tier + 1) << tier |
                                                    (controller->route[circuit] & low_mask(tier))
                                              : port / controller->shape.n;
    uint32_t first = (tier * SIDES + side) * controller->side_links + outer * controller->middles;
    return controller->holders + first;
}

INLINE void set_holder(struct circuit_controller *controller, uint32_t circuit, uint32_t tier,
                       uint32_t holder)
{
    uint32_t middle = middle_of(controller, circuit, tier);
    links_at(controller, circuit, tier, ENTRY)[middle] = (uint16_t)holder;
    links_at(controller, circuit, tier, EXIT)[middle] = (uint16_t)holder;
}

/* Takes or gives up links along a circuit's route, so that it holds the outermost `tiers`. */
static void hold_tiers(struct circuit_controller *controller, uint32_t circuit, uint32_t tiers)
{
    uint32_t held = controller->tiers_held[circuit];
    for (uint32_t tier = held; tier < tiers; tier++)
        set_holder(controller, circuit, tier, circuit);
    for (uint32_t tier = tiers; tier < held; tier++)
        set_holder(controller, circuit, tier, NO_CIRCUIT);
    controller->tiers_held[circuit] = (uint8_t)tiers;
}

/* Completes a route from `tier` inwards over free links, or leaves it as it was. The present route
 * is tried first, so that a displaced circuit goes back where it can. */
static bool find_free_route(struct circuit_controller *controller, uint32_t circuit, uint32_t tier)
{
    if (tier == controller->tiers)
        return true;
    const uint16_t *entries = links_at(controller, circuit, tier, ENTRY);
    const uint16_t *exits = links_at(controller, circuit, tier, EXIT);
    uint32_t present = middle_of(controller, circuit, tier), middle = present;
    do {
        if ((entries[middle] & exits[middle]) == NO_CIRCUIT) {
            choose_middle(controller, circuit, tier, middle);
            if (find_free_route(controller, circuit, tier + 1))
                return true;
        }
        middle = middle + 1 == controller->middles ? 0 : middle + 1;
    } while (middle != present);
    choose_middle(controller, circuit, tier, present);
    return false;
}

/* The number of middles if every link is held. */
static uint32_t first_free_middle(const struct circuit_controller *controller, uint32_t circuit,
                                  uint32_t tier, enum side side)
{
    const uint16_t *links = links_at(controller, circuit, tier, side);
    uint32_t middle = 0;
    while (middle < controller->middles && links[middle] != NO_CIRCUIT)
        middle++;
    return middle;
}

INLINE enum side opposite(enum side side)
{
    return side == ENTRY ? EXIT : ENTRY;
}

/* Lists Paull's chain: the circuit that holds, on side `start`, the middle that is spare on the
 * other side; then the circuit in its way were it to swap middles; and so on. */
static uint32_t list_chain(struct circuit_controller *controller, uint32_t circuit, uint32_t tier,
                           enum side start, const uint32_t spare[SIDES])
{
    uint32_t length = 0;
    for (enum side side = start;; side = opposite(side)) {
        circuit = links_at(controller, circuit, tier, side)[spare[opposite(side)]];
        if (circuit == NO_CIRCUIT)
            return length;
        controller->chains[start][length++] = (uint16_t)circuit;
    }
}

static void note_displaced(struct circuit_controller *controller, uint32_t circuit)
{
    if (controller->old_route[circuit] != NO_CIRCUIT)
        return;
    controller->old_route[circuit] = controller->route[circuit];
    controller->moved[controller->moved_count++] = (uint16_t)circuit;
}

/* Wins a circuit its links in one tier, by swapping two middles along the shorter chain. The
 * chain's circuits lose their links in the tiers further in. */
static void force_tier(struct circuit_controller *controller, uint32_t circuit, uint32_t tier)
{
    const uint32_t spare[SIDES] = {first_free_middle(controller, circuit, tier, ENTRY),
                                   first_free_middle(controller, circuit, tier, EXIT)};
    const uint32_t lengths[SIDES] = {list_chain(controller, circuit, tier, ENTRY, spare),
                                     list_chain(controller, circuit, tier, EXIT, spare)};
    enum side start = lengths[ENTRY] <= lengths[EXIT] ? ENTRY : EXIT;
    const uint16_t *chain = controller->chains[start];
    for (uint32_t index = 0; index < lengths[start]; index++) {
        note_displaced(controller, chain[index]);
        hold_tiers(controller, chain[index], tier);
    }
    for (uint32_t index = 0; index < lengths[start]; index++) {
        uint32_t swapped = middle_of(controller, chain[index], tier) ^ spare[ENTRY] ^ spare[EXIT];
        choose_middle(controller, chain[index], tier, swapped);
        hold_tiers(controller, chain[index], tier + 1);
    }
    choose_middle(controller, circuit, tier, spare[opposite(start)]);
    hold_tiers(controller, circuit, tier + 1);
}

/* Rewrites the settings of the displaced circuits, and leaves in `moved` only those that ended up
 * elsewhere. All old paths go first, since new ones reuse their multiplexers. */
static void settle_moves(struct circuit_controller *controller, uint32_t newcomer)
{
    uint32_t count = 0;
    for (uint32_t index = 0; index < controller->moved_count; index++) {
        uint16_t circuit = controller->moved[index];
        if (circuit != newcomer && controller->old_route[circuit] != controller->route[circuit]) {
            set_path(controller, circuit, controller->old_route[circuit], false);
            controller->moved[count++] = circuit;
        }
        controller->old_route[circuit] = NO_CIRCUIT;
    }
    controller->moved_count = count;
    for (uint32_t index = 0; index < count; index++) {
        uint16_t circuit = controller->moved[index];
        set_path(controller, circuit, controller->route[circuit], true);
    }
}

/* Finishes each tier before the next, so that a circuit is routed at most once a tier however many
 * chains displace it. */
static void rearrange(struct circuit_controller *controller, uint32_t newcomer)
{
    note_displaced(controller, newcomer);
    for (uint32_t tier = 0; tier < controller->tiers; tier++) {
        for (uint32_t index = 0; index < controller->moved_count; index++) {
            uint32_t circuit = controller->moved[index];
            if (controller->tiers_held[circuit] > tier)
                continue;
            if (find_free_route(controller, circuit, tier))
                hold_tiers(controller, circuit, controller->tiers);
            else
                force_tier(controller, circuit, tier);
        }
    }
    settle_moves(controller, newcomer);
}

static bool meets_full_switch(const struct circuit_controller *controller, uint32_t circuit)
{
    return first_free_middle(controller, circuit, 0, ENTRY) == controller->middles ||
           first_free_middle(controller, circuit, 0, EXIT) == controller->middles;
}

bool controller_connect(struct circuit_controller *controller, uint32_t input, uint32_t output)
{
    controller->moved_count = 0;
    controller->output_of[input] = (uint16_t)output;
    /* Packing the first middles keeps the last ones open, so that fewer circuits have to move. */
    controller->route[input] = 0;
    if (find_free_route(controller, input, 0)) {
        hold_tiers(controller, input, controller->tiers);
    } else if (meets_full_switch(controller, input)) {
        controller->output_of[input] = NO_CIRCUIT;
        return false;
    } else {
        rearrange(controller, input);
    }
    controller->input_of[output] = (uint16_t)input;
    set_path(controller, input, controller->route[input], true);
    return true;
}

void controller_release(struct circuit_controller *controller, uint32_t input)
{
    uint32_t output = controller->output_of[input];
    if (output == NO_CIRCUIT)
        return;
    set_path(controller, input, controller->route[input], false);
    hold_tiers(controller, input, 0);
    controller->input_of[output] = NO_CIRCUIT;
    controller->output_of[input] = NO_CIRCUIT;
}
