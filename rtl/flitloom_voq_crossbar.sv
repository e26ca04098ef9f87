// A crossbar core with a queue of DEPTH flits at each input for each output, so that a packet
// waits only for its own output. iSLIP pairs free inputs with free outputs, for a packet each.
// flitloom_switch explains the ports.
`default_nettype none

module flitloom_voq_crossbar #(
    parameter int PORTS = 4,
    parameter int FLIT_BITS = 8,
    parameter int DEPTH = 4,
    parameter int ITERATIONS = 1,
    parameter int PORT_BITS = PORTS > 1 ? $clog2(PORTS) : 1
) (
    input  wire                        clk_i,
    input  wire                        rst_i,
    input  wire  [          PORTS-1:0] holding_i,
    input  wire  [PORTS*PORT_BITS-1:0] port_i,
    input  wire  [PORTS*FLIT_BITS-1:0] flit_i,
    output logic [          PORTS-1:0] pop_o,
    input  wire  [          PORTS-1:0] can_send_i,
    input  wire  [          PORTS-1:0] locked_i,
    output logic [          PORTS-1:0] valid_o,
    output logic [PORTS*FLIT_BITS-1:0] flit_o
);
  localparam int SLOT_BITS = DEPTH > 1 ? $clog2(DEPTH) : 1;
  localparam logic [SLOT_BITS-1:0] LAST = SLOT_BITS'(DEPTH - 1);

  logic [PORTS*PORTS-1:0] requests, matched_outputs, matched_inputs;
  logic [PORTS-1:0] sends;
  wire [FLIT_BITS-1:0] fronts[PORTS];

  flitloom_switch_allocator #(
      .PORTS(PORTS),
      .ITERATIONS(ITERATIONS)
  ) u_islip (
      .clk_i,
      .rst_i,
      .request_i(requests),
      .outputs_o(matched_outputs),
      .inputs_o (matched_inputs)
  );

  // An input's queues share one memory, since it writes one flit and reads one in a cycle.
  for (genvar i = 0; i < PORTS; i++) begin : g_input
    logic [FLIT_BITS-1:0] slots_q[2**(PORT_BITS+SLOT_BITS)];
    logic [PORTS*SLOT_BITS-1:0] writes_q, reads_q;
    logic [SLOT_BITS-1:0] write, read, next_write, next_read;
    logic [PORTS-1:0] filled_q;
    logic [PORT_BITS-1:0] into, matched, from, from_q;
    logic sending_q;

    flitloom_encoder #(
        .WIDTH(PORTS)
    ) u_matched (
        .one_hot_i(matched_outputs[i*PORTS+:PORTS]),
        .index_o  (matched)
    );

    assign into = port_i[i*PORT_BITS+:PORT_BITS];
    assign from = sending_q ? from_q : matched;
    assign write = writes_q[into*SLOT_BITS+:SLOT_BITS];
    assign read = reads_q[from*SLOT_BITS+:SLOT_BITS];
    assign next_write = write == LAST ? '0 : write + 1'b1;
    assign next_read = read == LAST ? '0 : read + 1'b1;

    assign pop_o[i] = holding_i[i] && !(filled_q[into] && write == reads_q[into*SLOT_BITS+:SLOT_BITS]);
    assign requests[i*PORTS+:PORTS] = sending_q ? '0 : filled_q & can_send_i & ~locked_i;
    assign sends[i] = sending_q ? filled_q[from] && can_send_i[from] : |matched_outputs[i*PORTS+:PORTS];
    assign fronts[i] = slots_q[{from, read}];

    always_ff @(posedge clk_i) begin
      if (pop_o[i]) slots_q[{into, write}] <= flit_i[i*FLIT_BITS+:FLIT_BITS];
      from_q <= from;
      if (rst_i) begin
        writes_q  <= '0;
        reads_q   <= '0;
        filled_q  <= '0;
        sending_q <= 1'b0;
      end else begin
        if (sends[i]) begin
          reads_q[from*SLOT_BITS+:SLOT_BITS] <= next_read;
          filled_q[from] <= next_read != writes_q[from*SLOT_BITS+:SLOT_BITS];
          sending_q <= !fronts[i][0];
        end
        if (pop_o[i]) begin
          writes_q[into*SLOT_BITS+:SLOT_BITS] <= next_write;
          filled_q[into] <= 1'b1;
        end
      end
    end
  end

  for (genvar o = 0; o < PORTS; o++) begin : g_output
    logic [PORT_BITS-1:0] matched, source, source_q;

    flitloom_encoder #(
        .WIDTH(PORTS)
    ) u_matched (
        .one_hot_i(matched_inputs[o*PORTS+:PORTS]),
        .index_o  (matched)
    );

    assign source = locked_i[o] ? source_q : matched;
    assign valid_o[o] = locked_i[o] ? sends[source] : |matched_inputs[o*PORTS+:PORTS];
    assign flit_o[o*FLIT_BITS+:FLIT_BITS] = fronts[source];
    always_ff @(posedge clk_i) source_q <= source;
  end
endmodule

`default_nettype wire
