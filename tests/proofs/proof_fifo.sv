// A FIFO whose user respects `fill_o` never overflows, and loses, alters and reorders nothing.
`default_nettype none

module proof_fifo #(
    parameter int DEPTH = 4,
    parameter int FALSE_CLAIM = 0  // see proof_order
) (
    input wire       clk_i,
    input wire       rst_i,
    input wire       push_i,
    input wire [1:0] data_i,
    input wire       pop_i,
    input wire       follow_i
);
  localparam int FILL_BITS = $clog2(DEPTH + 1), COUNT_BITS = $clog2(DEPTH + 2);

  logic rst, push, pop;
  logic [1:0] front;
  logic [FILL_BITS-1:0] fill;
  logic [COUNT_BITS-1:0] count;

  assign pop  = pop_i && fill != '0;
  assign push = push_i && (fill != FILL_BITS'(DEPTH) || pop);

  proof_reset u_reset (
      .clk_i,
      .rst_i,
      .rst_o(rst)
  );

  flitloom_fifo #(
      .WIDTH(2),
      .DEPTH(DEPTH)
  ) u_fifo (
      .clk_i,
      .rst_i  (rst),
      .push_i (push),
      .data_i,
      .pop_i  (pop),
      .front_o(front),
      .fill_o (fill)
  );

  proof_order #(
      .DEPTH(DEPTH),
      .FALSE_CLAIM(FALSE_CLAIM)
  ) u_order (
      .clk_i,
      .rst_i     (rst),
      .follow_i,
      .enter_i   (push),
      .entering_i(data_i),
      .leave_i   (pop),
      .leaving_i (front),
      .count_o   (count)
  );

  always_comb if (!rst) assert (COUNT_BITS'(fill) == count);
endmodule

`default_nettype wire
