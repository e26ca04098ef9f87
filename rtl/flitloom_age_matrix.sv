// Keeps the inputs in a line, at first by index, and picks the request that is nearest the front.
// It takes a flip-flop for each pair of inputs.
`default_nettype none

module flitloom_age_matrix #(
    parameter int WIDTH = 4
) (
    input  wire              clk_i,
    input  wire              rst_i,
    input  wire  [WIDTH-1:0] request_i,
    input  wire  [WIDTH-1:0] to_back_i,  // these go to the back, the highest index last
    output logic [WIDTH-1:0] grant_o     // one-hot, or zero without a request
);
  for (genvar i = 0; i < WIDTH; i++) begin : g_row
    logic [i:0] first;  // the pick among inputs 0 to i

    if (i == 0) begin : g_alone
      logic unused;
      assign unused = ^{clk_i, rst_i, to_back_i[0]};
      assign first  = request_i[0];
    end else begin : g_pairs
      logic [i-1:0] ahead_q;  // the lower inputs that stand before this one

      assign first = {
        request_i[i] && !(|(request_i[i-1:0] & ahead_q)),
        request_i[i] ? g_row[i-1].first & ahead_q : g_row[i-1].first
      };

      always_ff @(posedge clk_i) begin
        ahead_q <= rst_i || to_back_i[i] ? '1 : ahead_q & ~to_back_i[i-1:0];
      end
    end
  end

  assign grant_o = g_row[WIDTH-1].first;
endmodule

`default_nettype wire
