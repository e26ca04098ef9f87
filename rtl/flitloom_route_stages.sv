// Stages that each route by one digit: of the address at levels below DIGITS, and of the packet's
// random choice above those. flitloom_route explains the parameters and ports.
`default_nettype none

module flitloom_route_stages #(
    parameter int DIGITS = 3,
    parameter logic [32*DIGITS+31:0] SHIFTS = {32'd4, 32'd2, 32'd0, 32'd0},
    parameter int CHOICE_DIGIT_BITS = 0
) (
    input  wire  [ 4:0] level_i,
    input  wire  [31:0] address_i,
    input  wire  [31:0] choice_i,
    output logic [31:0] port_o
);
  always_comb begin
    port_o = choice_i >> (32'(level_i) - DIGITS) * CHOICE_DIGIT_BITS & ~(32'hffffffff << CHOICE_DIGIT_BITS);
    for (int d = 0; d < DIGITS; d++)
      if (32'(level_i) == d)
        port_o = (address_i & ~(32'hffffffff << SHIFTS[32*d+32+:32])) >> SHIFTS[32*d+:32];
  end
endmodule

`default_nettype wire
