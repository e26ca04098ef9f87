// A buffer of any depth. What is pushed in one cycle is at the front from the next. The user
// keeps it from overflowing, by credits.
`default_nettype none

module flitloom_fifo #(
    parameter int WIDTH = 8,
    parameter int DEPTH = 4,
    parameter int FILL_BITS = $clog2(DEPTH + 1)
) (
    input  wire                  clk_i,
    input  wire                  rst_i,
    input  wire                  push_i,
    input  wire  [    WIDTH-1:0] data_i,
    input  wire                  pop_i,
    output logic [    WIDTH-1:0] front_o,
    output logic [FILL_BITS-1:0] fill_o
);
  localparam int SLOT_BITS = DEPTH > 1 ? $clog2(DEPTH) : 1;
  localparam logic [SLOT_BITS-1:0] LAST = SLOT_BITS'(DEPTH - 1);

  logic [WIDTH-1:0] slots_q[DEPTH];
  logic [SLOT_BITS-1:0] write_q, read_q;

  assign front_o = slots_q[read_q];

  always_ff @(posedge clk_i) begin
    if (push_i) slots_q[write_q] <= data_i;
    if (rst_i) begin
      write_q <= '0;
      read_q  <= '0;
      fill_o  <= '0;
    end else begin
      if (push_i) write_q <= write_q == LAST ? '0 : write_q + 1'b1;
      if (pop_i) read_q <= read_q == LAST ? '0 : read_q + 1'b1;
      if (push_i != pop_i) fill_o <= push_i ? fill_o + 1'b1 : fill_o - 1'b1;
    end
  end
endmodule

`default_nettype wire
