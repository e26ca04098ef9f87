// The buffers of an input port, and the state of the packet at the front of each.
//
// A front packet waits ROUTING_DELAY cycles, asks for an output VC until it is granted one, and
// VC_ALLOC_DELAY cycles later is active: its flits ask for the switch until the tail has left.
`default_nettype none

module flitloom_input_unit #(
    parameter int VCS = 2,
    parameter int BUFFER = 4,
    parameter int FLIT_BITS = 8,  // bit 0 marks the tail
    parameter int ROUTING_DELAY = 1,
    parameter int VC_ALLOC_DELAY = 1,
    parameter int VC_BITS = VCS > 1 ? $clog2(VCS) : 1,
    parameter int FILL_BITS = $clog2(BUFFER + 1)
) (
    input  wire                      clk_i,
    input  wire                      rst_i,
    input  wire                      valid_i,
    input  wire  [      VC_BITS-1:0] vc_i,
    input  wire  [    FLIT_BITS-1:0] flit_i,
    output logic [VCS*FLIT_BITS-1:0] fronts_o,
    output logic [VCS*FILL_BITS-1:0] fills_o,
    output logic [          VCS-1:0] waiting_o,  // for an output VC
    input  wire  [          VCS-1:0] granted_i,
    output logic [          VCS-1:0] ready_o,    // active, and holding a flit
    input  wire  [          VCS-1:0] popped_i
);
  localparam int LONGEST = ROUTING_DELAY > VC_ALLOC_DELAY ? ROUTING_DELAY : VC_ALLOC_DELAY;
  localparam int TIMER_BITS = $clog2(LONGEST + 1);

  for (genvar v = 0; v < VCS; v++) begin : g_vc
    logic [FLIT_BITS-1:0] front;
    logic [FILL_BITS-1:0] fill;
    logic [TIMER_BITS-1:0] timer_q;  // cycles left in the present stage
    logic paired_q;  // it owns an output VC
    logic holding;

    flitloom_fifo #(
        .WIDTH(FLIT_BITS),
        .DEPTH(BUFFER)
    ) u_fifo (
        .clk_i,
        .rst_i,
        .push_i (valid_i && vc_i == VC_BITS'(v)),
        .data_i (flit_i),
        .pop_i  (popped_i[v]),
        .front_o(front),
        .fill_o (fill)
    );

    assign holding = fill != '0;
    assign fronts_o[v*FLIT_BITS+:FLIT_BITS] = front;
    assign fills_o[v*FILL_BITS+:FILL_BITS] = fill;
    assign waiting_o[v] = holding && timer_q == '0 && !paired_q;
    assign ready_o[v] = holding && timer_q == '0 && paired_q;

    always_ff @(posedge clk_i) begin
      if (rst_i || (popped_i[v] && front[0])) begin
        paired_q <= 1'b0;
        timer_q  <= TIMER_BITS'(ROUTING_DELAY);
      end else if (granted_i[v]) begin
        paired_q <= 1'b1;
        timer_q  <= TIMER_BITS'(VC_ALLOC_DELAY - 1);
      end else if (holding && timer_q != '0) begin
        timer_q <= timer_q - 1'b1;
      end
    end
  end
endmodule

`default_nettype wire
