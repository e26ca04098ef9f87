// Follows a word of the prover's choice through a queue. It must come out unchanged, after exactly
// the words that went in before it.
`default_nettype none

module proof_order #(
    parameter int WIDTH = 2,
    parameter int DEPTH = 4,  // the most words that may be inside
    parameter int FALSE_CLAIM = 0,  // 1: the last word into a full queue never comes out
    parameter int COUNT_BITS = $clog2(DEPTH + 2)
) (
    input  wire                   clk_i,
    input  wire                   rst_i,
    input  wire                   follow_i,
    input  wire                   enter_i,
    input  wire  [     WIDTH-1:0] entering_i,
    input  wire                   leave_i,
    input  wire  [     WIDTH-1:0] leaving_i,
    output logic [COUNT_BITS-1:0] count_o
);
  logic [COUNT_BITS-1:0] count_d;
  logic [COUNT_BITS-1:0] place_q;  // 1 at the front; 0 while no word is followed
  logic [WIDTH-1:0] word_q;
  logic filled_q;

  assign count_d = count_o + COUNT_BITS'(enter_i) - COUNT_BITS'(leave_i);

  always_ff @(posedge clk_i) begin
    count_o <= rst_i ? '0 : count_d;
    if (rst_i) begin
      place_q <= '0;
    end else if (place_q != '0) begin
      place_q <= place_q - COUNT_BITS'(leave_i);
    end else if (enter_i && follow_i) begin
      place_q  <= count_d;
      word_q   <= entering_i;
      filled_q <= count_d == COUNT_BITS'(DEPTH);
    end
  end

  always_comb begin
    if (!rst_i) begin
      assert (count_o <= COUNT_BITS'(DEPTH));
      if (leave_i) assert (count_o != '0);
      if (leave_i && place_q == COUNT_BITS'(1)) begin
        assert (leaving_i == word_q);
        if (FALSE_CLAIM == 1) assert (!filled_q);
      end
    end
  end
endmodule

`default_nettype wire
