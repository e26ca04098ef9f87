// Dimension order on a mesh or torus. After the endpoints, each dimension has a port upwards and
// one downwards. flitloom_route explains the parameters and ports.
`default_nettype none

module flitloom_route_grid #(
    parameter bit WRAPS = 1'b0,
    parameter int IN_PORT = 0,
    parameter int DIGITS = 3,
    parameter logic [32*DIGITS-1:0] SIZES = {32'd4, 32'd4, 32'd1},
    parameter logic [32*DIGITS+31:0] SHIFTS = {32'd4, 32'd2, 32'd0, 32'd0}
) (
    input  wire  [31:0] position_i,
    input  wire  [31:0] address_i,
    input  wire  [31:0] choice_i,
    input  wire         in_class_i,
    output logic [31:0] port_o,
    output logic [31:0] class_o
);
  localparam int ANY_CLASS = WRAPS ? 2 : 0;

  logic [31:0] mask, to, from, twice_ahead, upwards;

  // The lowest dimension that differs is visited last, and so decides.
  always_comb begin
    port_o  = address_i & ~(32'hffffffff << SHIFTS[32+:32]);
    class_o = ANY_CLASS;
    for (int d = DIGITS - 1; d > 0; d--) begin
      mask = ~(32'hffffffff << SHIFTS[32*d+32+:32]);
      to = (address_i & mask) >> SHIFTS[32*d+:32];
      from = (position_i & mask) >> SHIFTS[32*d+:32];
      twice_ahead = 2 * (to < from ? to + SIZES[32*d+:32] - from : to - from);
      upwards = SIZES[31:0] + 2 * (d - 1);
      if (to != from && !WRAPS) port_o = to < from ? upwards + 1 : upwards;
      if (to != from && WRAPS) begin
        port_o = twice_ahead + (choice_i >> (d - 1) & 1) > SIZES[32*d+:32] ? upwards + 1 : upwards;
        // In each direction, paths that wrap and paths that do not keep to different classes.
        class_o = IN_PORT == upwards || IN_PORT == upwards + 1 ? 32'(in_class_i) : 32'(to < from);
      end
    end
  end
endmodule

`default_nettype wire
