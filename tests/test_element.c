/* The 2x2 element in C and in Verilog, in every state under every input. */
#include "blocks/element.h"
#include "support/vectors.h"

struct stimulus {
    uint32_t valid, first, digit, passed; /* a bit for each port */
};

/* Input i carries the data i. The pointers move as in delta.h. */
static void step(struct vectors *vectors, int32_t pointers[2], struct stimulus in)
{
    _Alignas(element_wires) int32_t flits[2][VECTOR_ELEMENTS] = {0};
    for (uint32_t port = 0; port < 2; port++)
        if (in.valid >> port & 1)
            flits[port][0] = (int32_t)(WIRE_VALID | (in.first >> port & 1) * WIRE_FIRST |
                                       port << WIRE_INPUT_SHIFT | (in.digit >> port & 1));
    uint64_t passed = 0;
    uint64_t valid = 0;
    uint64_t data = 0;
    for (int32_t output = 0; output < 2; output++) {
        int32_t flit = element_output(flits[0], 2, VECTOR_ELEMENTS, 1, output,
                                      (element_wires){pointers[output]})[0];
        int32_t input = flit >> WIRE_INPUT_SHIFT & 1;
        valid |= (uint64_t)(flit != 0) << output;
        data |= (uint64_t)input << output;
        if (flit && in.passed >> output & 1) {
            passed |= 1U << input;
            pointers[output] = input + 1;
        }
    }
    /* Without a conflict, straight or crossed, both flits get through. */
    if (in.valid == 3 && (in.digit == 1 || in.digit == 2)) {
        assert_int_equal(valid, 3);
        assert_int_equal(data, in.digit);
    }
    vectors_add(vectors, false, (const uint64_t[]){in.valid, in.first, in.digit, 2, in.passed},
                (const uint64_t[]){passed, valid, data}, (const uint64_t[]){0, 0, ~valid & 3});
}

TEST(every_state_and_input_matches)
{
    struct vectors *vectors = vectors_open(&(struct vector_module){
        "flitloom_element", ".WIDTH(1)",
        (const struct vector_port[]){
            {"valid_i", 2}, {"first_i", 2}, {"digit_i", 2}, {"data_i", 2}, {"passed_i", 2}, {0}},
        (const struct vector_port[]){{"passed_o", 2}, {"valid_o", 2}, {"data_o", 2}, {0}}});
    for (uint32_t start = 0; start < 9; start++)
        for (uint32_t bits = 0; bits < 256; bits++) {
            int32_t pointers[2] = {0};
            vectors_add(vectors, true, (const uint64_t[5]){0}, NULL, NULL);
            /* Each pointer is left as reset, or moved past input 0 or input 1. */
            step(vectors, pointers, (struct stimulus){start % 3, 0, 0, 3});
            step(vectors, pointers, (struct stimulus){start / 3, 0, 3, 3});
            step(vectors, pointers,
                 (struct stimulus){bits & 3, bits >> 2 & 3, bits >> 4 & 3, bits >> 6});
            /* A conflict at each output then shows the state that it has reached. */
            step(vectors, pointers, (struct stimulus){3, 0, 0, 0});
            step(vectors, pointers, (struct stimulus){3, 0, 3, 0});
        }
    vectors_check(vectors);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_state_and_input_matches)};
    return cmocka_run_group_tests_name("element", tests, NULL, NULL);
}
