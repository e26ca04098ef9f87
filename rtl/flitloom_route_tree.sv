// A fat-tree: up by the packet's choices to a common ancestor, then down by the destination's
// digits. The K ports downwards come before those upwards. flitloom_route explains the ports.
`default_nettype none

module flitloom_route_tree #(
    parameter int K = 4
) (
    input  wire  [31:0] position_i,
    input  wire  [31:0] address_i,
    input  wire  [31:0] choice_i,
    output logic [31:0] port_o
);
  localparam int LEVEL = 27;
  localparam int DIGIT_BITS = $clog2(K);
  localparam logic [31:0] DIGIT = (1 << DIGIT_BITS) - 1;

  logic [31:0] shift;
  logic elsewhere;

  assign shift = (position_i >> LEVEL) * DIGIT_BITS;
  assign elsewhere = (address_i ^ 32'(position_i[LEVEL-1:0])) >> shift >> DIGIT_BITS != 0;
  assign port_o = elsewhere ? K + (choice_i >> shift & DIGIT) : address_i >> shift & DIGIT;
endmodule

`default_nettype wire
