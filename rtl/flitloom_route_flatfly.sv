// Dimension order on a flattened butterfly. After the endpoints, each dimension has a port to
// each other router in it. flitloom_route explains the parameters and ports.
`default_nettype none

module flitloom_route_flatfly #(
    parameter int DIGITS = 3,
    parameter logic [32*DIGITS-1:0] SIZES = {32'd4, 32'd4, 32'd1},
    parameter logic [32*DIGITS+31:0] SHIFTS = {32'd4, 32'd2, 32'd0, 32'd0}
) (
    input  wire  [31:0] position_i,
    input  wire  [31:0] address_i,
    output logic [31:0] port_o
);
  logic [31:0] mask, to, from;

  // The lowest dimension that differs is visited last, and so decides.
  always_comb begin
    port_o = address_i & ~(32'hffffffff << SHIFTS[32+:32]);
    for (int d = DIGITS - 1; d > 0; d--) begin
      mask = ~(32'hffffffff << SHIFTS[32*d+32+:32]);
      to   = (address_i & mask) >> SHIFTS[32*d+:32];
      from = (position_i & mask) >> SHIFTS[32*d+:32];
      if (to != from) port_o = SIZES[31:0] + (d - 1) * (SIZES[32*d+:32] - 1) + to - 32'(to > from);
    end
  end
endmodule

`default_nettype wire
