// One direction of a link, or a run of pipeline registers. It is a ring of `cycles_i` slots, so
// a long one maps to a memory.
`default_nettype none

module flitloom_delay_line #(
    parameter int WIDTH = 8,
    parameter int MOST_CYCLES = 1  // 0 makes it a wire
) (
    input  wire              clk_i,
    input  wire              rst_i,
    input  wire  [     15:0] cycles_i,  // a constant, from 1 to MOST_CYCLES
    input  wire              valid_i,
    input  wire  [WIDTH-1:0] data_i,
    output logic             valid_o,
    output logic [WIDTH-1:0] data_o
);
  if (MOST_CYCLES == 0) begin : g_wire
    logic unused;
    assign unused  = ^{clk_i, rst_i, cycles_i};
    assign valid_o = valid_i;
    assign data_o  = data_i;
  end else if (MOST_CYCLES == 1) begin : g_register
    logic unused;
    assign unused = ^cycles_i;
    always_ff @(posedge clk_i) begin
      valid_o <= valid_i && !rst_i;
      data_o  <= data_i;
    end
  end else begin : g_ring
    logic [WIDTH:0] slots_q[MOST_CYCLES];
    logic [$clog2(MOST_CYCLES)-1:0] slot_q;
    logic lapped_q;  // every slot has been written since the reset
    logic last;

    assign last = 16'(slot_q) + 1'b1 == cycles_i;
    assign valid_o = lapped_q && slots_q[slot_q][WIDTH];
    assign data_o = slots_q[slot_q][WIDTH-1:0];

    always_ff @(posedge clk_i) begin
      slots_q[slot_q] <= {valid_i, data_i};
      slot_q <= rst_i || last ? '0 : slot_q + 1'b1;
      lapped_q <= !rst_i && (lapped_q || last);
    end
  end
endmodule

`default_nettype wire
