// One switch or endpoint with the links that it drives, as `flitloom check` builds it.
//
// Each slice of in_i, near_o and far_o is laid out as a flitloom_wire and its data: a flit, and
// a credit that goes the other way. near_o is what the node drives, and far_o what reaches the
// other ends. An endpoint has three slices in and near: its port, then inject and eject.
`default_nettype none

// Each kind of node leaves the parameters and inputs of the other kinds unused.
/* verilator lint_off UNUSEDPARAM */
module lockstep_node #(
    parameter int ENDPOINT = 0,
    parameter int MOST_LATENCY = 1,
    // Those of flitloom_router
    parameter int PORTS = 1,
    parameter int VCS = 1,
    parameter int BUFFER = 4,
    parameter int DATA_BITS = 32,
    parameter int ADDRESS_BITS = 32,
    parameter int CHOICE_BITS = 32,
    parameter int LENGTH_BITS = ENDPOINT != 0 ? 32 : 0,
    parameter int FLOW_CONTROL = 0,
    parameter int VC_ALLOCATOR = 0,
    parameter int VC_ITERATIONS = 1,
    parameter int SWITCH_ALLOCATOR = 0,
    parameter int SWITCH_ITERATIONS = 1,
    parameter int ROUTING_DELAY = 1,
    parameter int VC_ALLOC_DELAY = 1,
    parameter int SWITCH_DELAY = 2,
    parameter int CREDIT_DELAY = 0,
    parameter int WAIT_FOR_TAIL_CREDIT = 0,
    parameter int POLICY = 0,
    parameter int DIGITS = 3,
    parameter logic [32*DIGITS-1:0] DIGIT_SIZES = {32'd4, 32'd4, 32'd1},
    parameter int CLASSES = 1,
    parameter logic [32*CLASSES-1:0] CLASS_VCS = 32'hffffffff,
    parameter int ROUTES = 1,
    parameter int CHOICE_DIGIT_BITS = 0,
    // Those of flitloom_switch; KIND 0 is the router
    parameter int KIND = 0,
    parameter int ARBITER = 0,
    parameter int SLOT_CYCLES = 1,
    parameter logic [8*PORTS-1:0] WEIGHTS = {PORTS{8'd1}},
    parameter int BUS_WIDTH = DATA_BITS,
    parameter int ARBITRATION = 1,
    parameter int GROUPS = 0,
    parameter int QUEUE_DEPTH = 4,
    parameter int ITERATIONS = 1,
    parameter int DELTA_A = 2,
    parameter int DELTA_B = 2,
    parameter int DELTA_STAGES = 2,
    parameter int WIRING = 0,
    parameter int REJECTS = 0,
    parameter int CLOS_N = 2,
    parameter int CLOS_M = 2,
    parameter int CLOS_R = 2,
    parameter int BENES_LEVELS = 0,
    parameter int SETTINGS = 1,
    localparam int WIRE_BITS = 224 + (DATA_BITS + 31) / 32 * 32,
    localparam int WIRES = ENDPOINT != 0 ? 3 : PORTS
) (
    input  wire                        clk_i,
    input  wire                        rst_i,
    input  wire  [               31:0] position_i,
    input  wire  [      16*ROUTES-1:0] routes_i,
    input  wire  [    16*SETTINGS-1:0] settings_i,
    input  wire                        load_i,
    input  wire  [       32*PORTS-1:0] latencies_i,  // each port's link out, and above it the one in
    input  wire  [WIRES*WIRE_BITS-1:0] in_i,
    output logic [WIRES*WIRE_BITS-1:0] near_o,
    output logic [PORTS*WIRE_BITS-1:0] far_o
);
  localparam int VC_BITS = VCS > 1 ? $clog2(VCS) : 1;
  localparam int CHOICE_AT = ADDRESS_BITS;
  localparam int LENGTH_AT = CHOICE_AT + CHOICE_BITS;
  localparam int IDENTITY_AT = LENGTH_AT + LENGTH_BITS;
  localparam int HEADER_BITS = IDENTITY_AT + 64;
  // {data, header, head, tail}
  localparam int FLIT_BITS = DATA_BITS + HEADER_BITS + 2;

  function automatic logic [WIRE_BITS-1:0] to_wire(
      input logic valid, input logic [VC_BITS-1:0] vc, input logic [FLIT_BITS-1:0] flit,
      input logic credit, input logic [VC_BITS-1:0] credit_vc, input logic dropped);
    to_wire = '0;
    if (valid) begin
      to_wire[31:0] = {8'(vc), 8'(flit[0]), 8'(flit[1]), 8'd1};
      to_wire[64+:32] = 32'(flit[2+:ADDRESS_BITS]);
      to_wire[96+:32] = flit[2+CHOICE_AT+:32] & ~(32'hffffffff << CHOICE_BITS);
      to_wire[128+:32] = flit[2+LENGTH_AT+:32] & ~(32'hffffffff << LENGTH_BITS);
      to_wire[160+:64+DATA_BITS] = flit[FLIT_BITS-1:2+IDENTITY_AT];
    end
    if (credit) to_wire[32+:24] = {8'(dropped), 8'(credit_vc), 8'd1};
  endfunction

  wire in_valid[WIRES], in_credit[WIRES], out_valid[WIRES], out_credit[WIRES];
  wire [VC_BITS-1:0] in_vc[WIRES], in_credit_vc[WIRES], out_vc[WIRES], out_credit_vc[WIRES];
  wire [FLIT_BITS-1:0] in_flit[WIRES], out_flit[WIRES];

  logic [WIRES-1:0] dropped_o;

  for (genvar w = 0; w < WIRES; w++) begin : g_wire
    localparam int AT = w * WIRE_BITS;
    logic [IDENTITY_AT-1:0] routed_by;
    logic unused;

    assign routed_by = IDENTITY_AT'(in_i[AT+64+:32]) | IDENTITY_AT'(in_i[AT+96+:32]) << CHOICE_AT |
        IDENTITY_AT'(in_i[AT+128+:32]) << LENGTH_AT;
    assign in_valid[w] = in_i[AT];
    assign in_vc[w] = in_i[AT+24+:VC_BITS];
    assign in_flit[w] = {in_i[AT+160+:64+DATA_BITS], routed_by, in_i[AT+8], in_i[AT+16]};
    assign in_credit[w] = in_i[AT+32];
    assign in_credit_vc[w] = in_i[AT+40+:VC_BITS];
    assign unused = ^in_i[AT+:WIRE_BITS];
    assign near_o[AT+:WIRE_BITS] = to_wire(
        out_valid[w], out_vc[w], out_flit[w], out_credit[w], out_credit_vc[w], dropped_o[w]
    );
  end

  for (genvar p = 0; p < PORTS; p++) begin : g_link
    logic valid, credit;
    logic [VC_BITS-1:0] vc, credit_vc;
    logic [FLIT_BITS-1:0] flit;

    flitloom_delay_line #(
        .WIDTH(VC_BITS + FLIT_BITS),
        .MOST_CYCLES(MOST_LATENCY)
    ) u_flits (
        .clk_i,
        .rst_i,
        .cycles_i(latencies_i[32*p+:16]),
        .valid_i (out_valid[p]),
        .data_i  ({out_vc[p], out_flit[p]}),
        .valid_o (valid),
        .data_o  ({vc, flit})
    );

    flitloom_delay_line #(
        .WIDTH(VC_BITS),
        .MOST_CYCLES(MOST_LATENCY)
    ) u_credits (
        .clk_i,
        .rst_i,
        .cycles_i(latencies_i[32*p+16+:16]),
        .valid_i (out_credit[p]),
        .data_i  (out_credit_vc[p]),
        .valid_o (credit),
        .data_o  (credit_vc)
    );

    assign far_o[p*WIRE_BITS+:WIRE_BITS] = to_wire(valid, vc, flit, credit, credit_vc, 1'b0);
  end

  logic unused_inputs;
  assign unused_inputs = ^{position_i, routes_i, settings_i, load_i};

  if (ENDPOINT != 0) begin : g_endpoint
    localparam int INJECT = 1, EJECT = 2;
    logic [FLIT_BITS-1:0] injected;
    logic head, source_ready, sink_valid;

    flitloom_source #(
        .VCS(VCS),
        .BUFFER(BUFFER),
        .WAIT_FOR_TAIL_CREDIT(WAIT_FOR_TAIL_CREDIT)
    ) u_source (
        .clk_i,
        .rst_i,
        .valid_i(in_valid[INJECT]),
        .tail_i(in_flit[INJECT][0]),
        .ready_o(source_ready),
        .valid_o(out_valid[0]),
        .vc_o(out_vc[0]),
        .head_o(head),
        .credit_i(in_credit[0]),
        .credit_vc_i(in_credit_vc[0])
    );

    flitloom_sink #(
        .VCS(VCS),
        .BUFFER(BUFFER),
        .FLIT_BITS(FLIT_BITS)
    ) u_sink (
        .clk_i,
        .rst_i,
        .valid_i (in_valid[0]),
        .vc_i    (in_vc[0]),
        .flit_i  (in_flit[0]),
        .credit_o(out_credit[0]),
        .valid_o (sink_valid),
        .vc_o    (out_vc[EJECT]),
        .flit_o  (out_flit[EJECT]),
        .ready_i (in_credit[EJECT])
    );

    assign injected = {in_flit[INJECT][FLIT_BITS-1:2], head, in_flit[INJECT][0]};
    assign out_flit[0] = injected;
    assign out_credit_vc[0] = out_vc[EJECT];
    assign out_valid[INJECT] = in_valid[INJECT];
    assign out_vc[INJECT] = '0;
    assign out_flit[INJECT] = injected;
    assign out_credit[INJECT] = in_valid[INJECT] && source_ready;
    assign out_credit_vc[INJECT] = '0;
    assign out_valid[EJECT] = sink_valid && in_credit[EJECT];
    assign out_credit[EJECT] = in_credit[EJECT];
    assign out_credit_vc[EJECT] = '0;
    assign dropped_o = '0;
  end else begin : g_switch
    logic [PORTS-1:0] valid_i, head_i, tail_i, credit_i, valid_o, head_o, tail_o, credit_o;
    logic [PORTS*VC_BITS-1:0] vc_i, credit_vc_i, vc_o, credit_vc_o;
    logic [PORTS*HEADER_BITS-1:0] header_i, header_o;
    logic [PORTS*DATA_BITS-1:0] data_i, data_o;

    if (KIND == 0) begin : g_router
      assign dropped_o = '0;
      flitloom_router #(
          .PORTS(PORTS),
          .VCS(VCS),
          .BUFFER(BUFFER),
          .DATA_BITS(DATA_BITS),
          .ADDRESS_BITS(ADDRESS_BITS),
          .CHOICE_BITS(CHOICE_BITS),
          .LENGTH_BITS(LENGTH_BITS),
          .HEADER_BITS(HEADER_BITS),
          .FLOW_CONTROL(FLOW_CONTROL),
          .VC_ALLOCATOR(VC_ALLOCATOR),
          .VC_ITERATIONS(VC_ITERATIONS),
          .SWITCH_ALLOCATOR(SWITCH_ALLOCATOR),
          .SWITCH_ITERATIONS(SWITCH_ITERATIONS),
          .ROUTING_DELAY(ROUTING_DELAY),
          .VC_ALLOC_DELAY(VC_ALLOC_DELAY),
          .SWITCH_DELAY(SWITCH_DELAY),
          .CREDIT_DELAY(CREDIT_DELAY),
          .WAIT_FOR_TAIL_CREDIT(WAIT_FOR_TAIL_CREDIT),
          .POLICY(POLICY),
          .DIGITS(DIGITS),
          .DIGIT_SIZES(DIGIT_SIZES),
          .CLASSES(CLASSES),
          .CLASS_VCS(CLASS_VCS),
          .ROUTES(ROUTES),
          .CHOICE_DIGIT_BITS(CHOICE_DIGIT_BITS)
      ) u_router (
          .*
      );
    end else begin : g_other
      logic unused_loaded, unused;
      assign unused = ^{vc_i, credit_vc_i};
      assign vc_o = '0;
      assign credit_vc_o = '0;
      flitloom_switch #(
          .KIND(KIND),
          .PORTS(PORTS),
          .BUFFER(BUFFER),
          .DATA_BITS(DATA_BITS),
          .ADDRESS_BITS(ADDRESS_BITS),
          .CHOICE_BITS(CHOICE_BITS),
          .CHOICE_DIGIT_BITS(CHOICE_DIGIT_BITS),
          .HEADER_BITS(HEADER_BITS),
          .SWITCH_DELAY(SWITCH_DELAY),
          .CREDIT_DELAY(CREDIT_DELAY),
          .POLICY(POLICY),
          .DIGITS(DIGITS),
          .DIGIT_SIZES(DIGIT_SIZES),
          .ROUTES(ROUTES),
          .ARBITER(ARBITER),
          .SLOT_CYCLES(SLOT_CYCLES),
          .WEIGHTS(WEIGHTS),
          .BUS_WIDTH(BUS_WIDTH),
          .ARBITRATION(ARBITRATION),
          .GROUPS(GROUPS),
          .QUEUE_DEPTH(QUEUE_DEPTH),
          .ITERATIONS(ITERATIONS),
          .DELTA_A(DELTA_A),
          .DELTA_B(DELTA_B),
          .DELTA_STAGES(DELTA_STAGES),
          .WIRING(WIRING),
          .REJECTS(REJECTS),
          .CLOS_N(CLOS_N),
          .CLOS_M(CLOS_M),
          .CLOS_R(CLOS_R),
          .BENES_LEVELS(BENES_LEVELS),
          .SETTINGS(SETTINGS)
      ) u_switch (
          .loaded_o(unused_loaded),
          .*
      );
    end

    for (genvar p = 0; p < PORTS; p++) begin : g_port
      assign valid_i[p] = in_valid[p];
      assign vc_i[p*VC_BITS+:VC_BITS] = in_vc[p];
      assign {data_i[p*DATA_BITS+:DATA_BITS], header_i[p*HEADER_BITS+:HEADER_BITS]} = in_flit[p][FLIT_BITS-1:2];
      assign {head_i[p], tail_i[p]} = in_flit[p][1:0];
      assign credit_i[p] = in_credit[p];
      assign credit_vc_i[p*VC_BITS+:VC_BITS] = in_credit_vc[p];
      assign out_valid[p] = valid_o[p];
      assign out_vc[p] = vc_o[p*VC_BITS+:VC_BITS];
      assign out_flit[p] = {
        data_o[p*DATA_BITS+:DATA_BITS], header_o[p*HEADER_BITS+:HEADER_BITS], head_o[p], tail_o[p]
      };
      assign out_credit[p] = credit_o[p];
      assign out_credit_vc[p] = credit_vc_o[p*VC_BITS+:VC_BITS];
    end
  end
endmodule

`default_nettype wire
