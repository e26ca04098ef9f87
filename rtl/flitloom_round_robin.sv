// Picks the lowest request among those in `pointer_i`, else the lowest of all. The caller keeps
// the pointer, as a mask of the positions after the last winner; it resets to zero.
`default_nettype none

module flitloom_round_robin #(
    parameter int WIDTH = 4
) (
    input  wire  [WIDTH-1:0] request_i,
    input  wire  [WIDTH-1:0] pointer_i,
    output logic [WIDTH-1:0] grant_o,    // one-hot, or zero without a request
    output logic [WIDTH-1:0] pointer_o   // the pointer once this grant is used
);
  logic [WIDTH-1:0] ahead, candidates, negated;

  assign ahead = request_i & pointer_i;
  assign candidates = |ahead ? ahead : request_i;
  assign negated = -candidates;
  assign grant_o = candidates & negated;
  assign pointer_o = candidates ^ negated;
endmodule

`default_nettype wire
