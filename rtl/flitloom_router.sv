// An input-queued router with virtual channels and credit flow control. docs/router.md gives its
// timing, and docs/verilog.md its parameters.
//
// Each port's signals are one slice of the vectors below. A header holds, from bit 0, the
// destination's address, the route's choices and the packet's length; the rest is only carried.
`default_nettype none

module flitloom_router #(
    parameter int PORTS = 5,
    parameter int VCS = 2,
    parameter int BUFFER = 4,  // flits of each VC
    parameter int DATA_BITS = 32,
    parameter int ADDRESS_BITS = 4,
    parameter int CHOICE_BITS = 0,
    parameter int CHOICE_DIGIT_BITS = 0,
    parameter int LENGTH_BITS = 0,
    parameter int HEADER_BITS = ADDRESS_BITS + CHOICE_BITS + LENGTH_BITS,
    parameter int FLOW_CONTROL = 0,  // 0 wormhole, 1 cut-through, 2 store-and-forward
    parameter int VC_ALLOCATOR = 0,  // 0 iSLIP, 1 separable input-first
    parameter int VC_ITERATIONS = 1,
    parameter int SWITCH_ALLOCATOR = 0,
    parameter int SWITCH_ITERATIONS = 1,
    parameter int ROUTING_DELAY = 1,
    parameter int VC_ALLOC_DELAY = 1,
    parameter int SWITCH_DELAY = 2,  // allocation and traversal
    parameter int CREDIT_DELAY = 0,
    parameter int WAIT_FOR_TAIL_CREDIT = 0,
    parameter int POLICY = 0,  // this, the digits and ROUTES: see flitloom_route
    parameter int DIGITS = 3,
    parameter logic [32*DIGITS-1:0] DIGIT_SIZES = {32'd4, 32'd4, 32'd1},
    parameter int CLASSES = 1,
    parameter logic [32*CLASSES-1:0] CLASS_VCS = 32'hffffffff,  // a mask of VCs for each class
    parameter int ROUTES = 1,
    parameter int VC_BITS = VCS > 1 ? $clog2(VCS) : 1
) (
    input  wire                          clk_i,
    input  wire                          rst_i,        // synchronous
    input  wire  [                 31:0] position_i,   // constant
    input  wire  [        16*ROUTES-1:0] routes_i,     // constant
    // Inputs, and the credits that they return
    input  wire  [            PORTS-1:0] valid_i,
    input  wire  [    PORTS*VC_BITS-1:0] vc_i,
    input  wire  [            PORTS-1:0] head_i,
    input  wire  [            PORTS-1:0] tail_i,
    input  wire  [PORTS*HEADER_BITS-1:0] header_i,
    input  wire  [  PORTS*DATA_BITS-1:0] data_i,
    output logic [            PORTS-1:0] credit_o,
    output logic [    PORTS*VC_BITS-1:0] credit_vc_o,
    // Outputs, and the credits that come back to them
    output logic [            PORTS-1:0] valid_o,
    output logic [    PORTS*VC_BITS-1:0] vc_o,
    output logic [            PORTS-1:0] head_o,
    output logic [            PORTS-1:0] tail_o,
    output logic [PORTS*HEADER_BITS-1:0] header_o,
    output logic [  PORTS*DATA_BITS-1:0] data_o,
    input  wire  [            PORTS-1:0] credit_i,
    input  wire  [    PORTS*VC_BITS-1:0] credit_vc_i
);
  localparam int PORT_BITS = PORTS > 1 ? $clog2(PORTS) : 1;
  localparam int CLASS_BITS = $clog2(CLASSES + 1);
  localparam int FILL_BITS = $clog2(BUFFER + 1);
  localparam int HEADS = PORTS * VCS;
  localparam logic [32*CLASSES+31:0] VCS_OF_CLASS = {32'hffffffff, CLASS_VCS};
  localparam logic [VCS-1:0] CLASS_1 = VCS_OF_CLASS[32+:VCS];

  // A flit is {data, header, head, tail}. A buffer holds its class and port above that.
  localparam int FLIT_BITS = DATA_BITS + HEADER_BITS + 2;
  localparam int SLOT_BITS = CLASS_BITS + PORT_BITS + FLIT_BITS;
  localparam int LENGTH_AT = 2 + ADDRESS_BITS + CHOICE_BITS;

  wire [VCS-1:0] free[PORTS], can_send[PORTS];
  wire [VCS*FILL_BITS-1:0] credits[PORTS];
  wire [VC_BITS+FLIT_BITS-1:0] crossing[PORTS];  // what each input puts on the switch
  logic [HEADS*PORT_BITS-1:0] wanted_ports;
  logic [HEADS*VCS-1:0] allowed, granted;
  logic [PORTS*VCS-1:0] taken;
  logic [PORTS*PORTS-1:0] requests, matched_outputs, matched_inputs;

  for (genvar p = 0; p < PORTS; p++) begin : g_input
    logic [HEADER_BITS-1:0] header;
    logic [PORT_BITS-1:0] route_port;
    logic [CLASS_BITS-1:0] route_class;
    logic [VCS*SLOT_BITS-1:0] fronts;
    logic [VCS*FILL_BITS-1:0] fills;
    logic [VCS-1:0] waiting, paired, ready, sendable, contending, popped, pointer_d, pointer_q;
    logic [VCS*PORT_BITS-1:0] out_ports;
    logic [VCS*VC_BITS-1:0] out_vcs;
    logic [PORTS-1:0] request, matched;
    logic [VC_BITS-1:0] winner;

    // A head is routed while still on the link, so one unit serves all VCs of the port, and
    // ROUTING_DELAY can be zero.
    assign header = header_i[p*HEADER_BITS+:HEADER_BITS];

    flitloom_route #(
        .POLICY(POLICY),
        .IN_PORT(p),
        .DIGITS(DIGITS),
        .SIZES(DIGIT_SIZES),
        .CHOICE_DIGIT_BITS(CHOICE_DIGIT_BITS),
        .CLASSES(CLASSES),
        .ROUTES(ROUTES),
        .PORT_BITS(PORT_BITS)
    ) u_route (
        .position_i,
        .routes_i,
        .address_i (32'(header[ADDRESS_BITS-1:0])),
        .choice_i  (32'(64'(header[ADDRESS_BITS+CHOICE_BITS-1:0]) >> ADDRESS_BITS)),
        .in_class_i(CLASS_1[vc_i[p*VC_BITS+:VC_BITS]]),
        .port_o    (route_port),
        .class_o   (route_class)
    );

    flitloom_input_unit #(
        .VCS(VCS),
        .BUFFER(BUFFER),
        .FLIT_BITS(SLOT_BITS),
        .ROUTING_DELAY(ROUTING_DELAY),
        .VC_ALLOC_DELAY(VC_ALLOC_DELAY)
    ) u_input (
        .clk_i,
        .rst_i,
        .valid_i(valid_i[p]),
        .vc_i(vc_i[p*VC_BITS+:VC_BITS]),
        .flit_i({
          route_class, route_port, data_i[p*DATA_BITS+:DATA_BITS], header, head_i[p], tail_i[p]
        }),
        .fronts_o(fronts),
        .fills_o(fills),
        .waiting_o(waiting),
        .granted_i(paired),
        .ready_o(ready),
        .popped_i(popped)
    );

    for (genvar v = 0; v < VCS; v++) begin : g_vc
      localparam int HEAD = p * VCS + v;
      logic [PORT_BITS-1:0] port, out_port_q;
      logic [CLASS_BITS-1:0] vc_class;
      logic [VC_BITS-1:0] out_vc_d, out_vc_q;
      logic [FILL_BITS-1:0] length;
      logic [VCS-1:0] fitting;
      logic asking;

      assign {vc_class, port} = fronts[v*SLOT_BITS+FLIT_BITS+:CLASS_BITS+PORT_BITS];
      assign length = FILL_BITS'(fronts[v*SLOT_BITS+:FLIT_BITS] >> LENGTH_AT);

      // Cut-through takes only a VC with room for the whole packet. Store-and-forward also waits
      // until all of it is here.
      assign asking = waiting[v] && (FLOW_CONTROL != 2 || fills[v*FILL_BITS+:FILL_BITS] >= length);
      for (genvar w = 0; w < VCS; w++) begin : g_room
        assign fitting[w] = FLOW_CONTROL == 0 || credits[port][w*FILL_BITS+:FILL_BITS] >= length;
      end

      assign wanted_ports[HEAD*PORT_BITS+:PORT_BITS] = port;
      assign allowed[HEAD*VCS+:VCS] = asking ? VCS_OF_CLASS[32*vc_class+:VCS] & free[port] & fitting : '0;
      assign paired[v] = |granted[HEAD*VCS+:VCS];

      flitloom_encoder #(
          .WIDTH(VCS)
      ) u_out_vc (
          .one_hot_i(granted[HEAD*VCS+:VCS]),
          .index_o  (out_vc_d)
      );

      always_ff @(posedge clk_i) begin
        if (paired[v]) begin
          out_port_q <= port;
          out_vc_q   <= out_vc_d;
        end
      end

      assign out_ports[v*PORT_BITS+:PORT_BITS] = out_port_q;
      assign out_vcs[v*VC_BITS+:VC_BITS] = out_vc_q;
      assign sendable[v] = ready[v] && can_send[out_port_q][out_vc_q];
      assign contending[v] = sendable[v] && matched[out_port_q];
    end

    always_comb begin
      request = '0;
      for (int v = 0; v < VCS; v++)
        if (sendable[v]) request |= PORTS'(1) << out_ports[v*PORT_BITS+:PORT_BITS];
    end

    assign requests[p*PORTS+:PORTS] = request;
    assign matched = matched_outputs[p*PORTS+:PORTS];

    // Among the VCs that want the output which this input won.
    flitloom_round_robin #(
        .WIDTH(VCS)
    ) u_pick (
        .request_i(contending),
        .pointer_i(pointer_q),
        .grant_o  (popped),
        .pointer_o(pointer_d)
    );

    always_ff @(posedge clk_i) begin
      if (rst_i) pointer_q <= '0;
      else if (|matched) pointer_q <= pointer_d;
    end

    flitloom_encoder #(
        .WIDTH(VCS)
    ) u_winner (
        .one_hot_i(popped),
        .index_o  (winner)
    );

    assign crossing[p] = {out_vcs[winner*VC_BITS+:VC_BITS], fronts[winner*SLOT_BITS+:FLIT_BITS]};
    assign credit_o[p] = |matched;
    assign credit_vc_o[p*VC_BITS+:VC_BITS] = winner;
  end

  flitloom_vc_allocator #(
      .PORTS(PORTS),
      .VCS(VCS),
      .INPUT_FIRST(VC_ALLOCATOR == 1),
      .ITERATIONS(VC_ITERATIONS)
  ) u_vc_allocator (
      .clk_i,
      .rst_i,
      .port_i(wanted_ports),
      .allowed_i(allowed),
      .granted_o(granted),
      .taken_o(taken)
  );

  flitloom_switch_allocator #(
      .PORTS(PORTS),
      .INPUT_FIRST(SWITCH_ALLOCATOR == 1),
      .ITERATIONS(SWITCH_ITERATIONS)
  ) u_switch_allocator (
      .clk_i,
      .rst_i,
      .request_i(requests),
      .outputs_o(matched_outputs),
      .inputs_o (matched_inputs)
  );

  for (genvar p = 0; p < PORTS; p++) begin : g_output
    logic [PORT_BITS-1:0] source;

    flitloom_encoder #(
        .WIDTH(PORTS)
    ) u_source (
        .one_hot_i(matched_inputs[p*PORTS+:PORTS]),
        .index_o  (source)
    );

    flitloom_output_unit #(
        .VCS(VCS),
        .BUFFER(BUFFER),
        .FLIT_BITS(FLIT_BITS),
        .SWITCH_DELAY(SWITCH_DELAY),
        .CREDIT_DELAY(CREDIT_DELAY),
        .WAIT_FOR_TAIL_CREDIT(WAIT_FOR_TAIL_CREDIT)
    ) u_output (
        .clk_i,
        .rst_i,
        .free_o(free[p]),
        .granted_i(taken[p*VCS+:VCS]),
        .credits_o(credits[p]),
        .can_send_o(can_send[p]),
        .valid_i(|matched_inputs[p*PORTS+:PORTS]),
        .vc_i(crossing[source][FLIT_BITS+:VC_BITS]),
        .flit_i(crossing[source][FLIT_BITS-1:0]),
        .valid_o(valid_o[p]),
        .vc_o(vc_o[p*VC_BITS+:VC_BITS]),
        .flit_o({
          data_o[p*DATA_BITS+:DATA_BITS], header_o[p*HEADER_BITS+:HEADER_BITS], head_o[p], tail_o[p]
        }),
        .credit_i(credit_i[p]),
        .credit_vc_i(credit_vc_i[p*VC_BITS+:VC_BITS])
    );
  end
endmodule

`default_nettype wire
