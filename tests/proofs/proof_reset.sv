// Registers start with any value, so the first cycle is a reset. Any later one may be too.
`default_nettype none

module proof_reset (
    input  wire  clk_i,
    input  wire  rst_i,
    output logic rst_o
);
  logic started_q = 1'b0;

  assign rst_o = rst_i || !started_q;

  always_ff @(posedge clk_i) started_q <= 1'b1;
endmodule

`default_nettype wire
