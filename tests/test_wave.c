/* Reads a VCD back, and compares every signal on every cycle with the wires of the same run. */
#include "support/command.h"

enum { MOST_SIGNALS = 1000 };

struct signal {
    char id[8], path[96];
    unsigned bits;
    char value[80];
};

static struct signal signals[MOST_SIGNALS];
static size_t signal_count;

static const char *token(void)
{
    return strtok(NULL, " \n") ?: "";
}

static void read_definitions(char *vcd)
{
    char scope[96] = "";
    for (const char *word = strtok(vcd, " \n"); strcmp(word, "$enddefinitions") != 0;
         word = token()) {
        assert_true(*word);
        if (!strcmp(word, "$scope")) {
            token();
            snprintf(scope + strlen(scope), sizeof scope - strlen(scope), ".%s", token());
        } else if (!strcmp(word, "$upscope")) {
            *strrchr(scope, '.') = '\0';
        } else if (!strcmp(word, "$var")) {
            struct signal *signal = &signals[signal_count++];
            token();
            signal->bits = (unsigned)strtoul(token(), NULL, 10);
            snprintf(signal->id, sizeof signal->id, "%s", token());
            snprintf(signal->path, sizeof signal->path, "%.60s.%s", scope + 1, token());
        }
    }
    assert_string_equal(scope, "");
    token();
}

/* Applies the changes before the next time, which it returns. */
static long read_changes(void)
{
    for (;;) {
        const char *word = token();
        if (!*word || *word == '#')
            return *word ? strtol(word + 1, NULL, 10) : -1;
        const char *id = *word == 'b' ? token() : word + 1;
        struct signal *signal = signals;
        while (strcmp(signal->id, id) != 0)
            assert_true(++signal < signals + signal_count);
        snprintf(signal->value, sizeof signal->value, "%.*s", *word == 'b' ? (int)strlen(word) : 1,
                 word + (*word == 'b'));
    }
}

static void compare_field(const char *name, const uint8_t *wire, flitloom_field field)
{
    const struct signal *signal = signals;
    for (const char *path = text("fabric.model.%s.%s", name, field.name);
         strcmp(signal->path, path) != 0;)
        assert_true(++signal < signals + signal_count);
    size_t length = strlen(signal->value);
    assert_int_equal(signal->bits, field.bits);
    assert_in_range(length, 1, field.bits);
    for (uint32_t bit = 0; bit < 8 * field.bytes; bit++)
        assert_int_equal(bit < length && signal->value[length - 1 - bit] == '1',
                         wire[field.offset + bit / 8] >> bit % 8 & 1);
}

TEST(the_wave_holds_every_wire_of_every_cycle)
{
    const char *line = "torus topology.dims=3 router.data_bits=70 router.flow_control=cut-through "
                       "traffic.load=0.6 traffic.stall=0.2 run.warmup=0 run.cycles=60";
    assert_int_equal(flitloom(text("run %s --wave ring.vcd", line))->status, 0);
    char *vcd = read_text(scratch_path("ring.vcd"));
    flitloom_fabric *fabric = open_fabric(line);
    flitloom_sim *sim = open_sim(fabric, FLITLOOM_PROBED);
    read_definitions(vcd);
    assert_int_equal(read_changes(), 0);
    for (long time = 0; flitloom_sim_status(sim) == FLITLOOM_RUNNING; time += 10) {
        advance(sim, 1);
        assert_int_equal(read_changes(), time + 5);
        assert_string_equal(signals[0].value, "1");
        for (uint32_t wire = 0; wire < flitloom_wire_count(fabric); wire++) {
            char name[48];
            flitloom_field field;
            flitloom_wire_name(fabric, wire, name, sizeof name);
            for (size_t at = 0; flitloom_wire_field(fabric, at, &field); at++)
                if (field.bits)
                    compare_field(name,
                                  (const uint8_t *)flitloom_sim_wires(sim) +
                                      wire * flitloom_wire_bytes(fabric),
                                  field);
        }
        assert_int_equal(read_changes(), time + 10);
    }
    assert_int_equal(read_changes(), -1);
    assert_true(flitloom_sim_results(sim).delivered > 10);
    flitloom_sim_close(sim);
    flitloom_fabric_close(fabric);
    free(vcd);
}

TEST(a_scope_cannot_smuggle_in_commands)
{
    flitloom_error error;
    flitloom_fabric *fabric = open_fabric("mesh");
    assert_null(flitloom_wave_open(fabric, scratch_path("never.vcd"),
                                   (const char *const[]){"a $end"}, 1, &error));
    assert_null(fopen(scratch_path("never.vcd"), "r"));
    flitloom_fabric_close(fabric);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_wave_holds_every_wire_of_every_cycle),
        cmocka_unit_test(a_scope_cannot_smuggle_in_commands),
    };
    return cmocka_run_group_tests_name("wave", tests, NULL, NULL);
}
