// A bus, crossbar, delta network or circuit switch, with the ports of flitloom_router and one VC.
// docs/blocks.md is the catalogue of the cores.
//
// A core sees, for each input: `holding` (a flit is at the front), `under_way` (a head has left
// and its tail not yet), the `port` wanted, the `flit`, `taken` (that output is in another's
// packet) and `busy` (taken, or without a credit). For each output it sees `can_send` and `locked`
// (in mid-packet). In the same cycle it answers with `pop`, and with `valid` and a flit for each
// output. Bit 0 of a flit marks the tail, and bit 1 the head.
`default_nettype none

module flitloom_switch #(
    parameter int KIND = 2,  // 1 bus, 2 crossbar, 3 crossbar with output queues, 4 delta, 5 circuit
    // As for flitloom_router
    parameter int PORTS = 4,
    parameter int BUFFER = 4,
    parameter int DATA_BITS = 32,
    parameter int ADDRESS_BITS = 2,
    parameter int CHOICE_BITS = 0,
    parameter int CHOICE_DIGIT_BITS = 0,
    parameter int HEADER_BITS = ADDRESS_BITS + CHOICE_BITS,
    parameter int SWITCH_DELAY = 2,
    parameter int CREDIT_DELAY = 0,
    parameter int POLICY = 3,
    parameter int DIGITS = 1,
    parameter logic [32*DIGITS-1:0] DIGIT_SIZES = PORTS,
    parameter int ROUTES = 1,
    // Of the cores
    parameter int ARBITER = 0,
    parameter int SLOT_CYCLES = 1,
    parameter logic [8*PORTS-1:0] WEIGHTS = {PORTS{8'd1}},
    parameter int BUS_WIDTH = DATA_BITS,
    parameter int ARBITRATION = 1,
    parameter int GROUPS = 0,  // a header's choice is a multicast group plus one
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
    parameter int SETTINGS = 12
) (
    input  wire                          clk_i,
    input  wire                          rst_i,
    input  wire  [                 31:0] position_i,
    input  wire  [        16*ROUTES-1:0] routes_i,
    // A circuit switch's settings, or constant: bit g * PORTS + p if group g has output p
    input  wire  [      16*SETTINGS-1:0] settings_i,
    input  wire                          load_i,
    output logic                         loaded_o,
    // Inputs, and the credits that they return
    input  wire  [            PORTS-1:0] valid_i,
    input  wire  [            PORTS-1:0] head_i,
    input  wire  [            PORTS-1:0] tail_i,
    input  wire  [PORTS*HEADER_BITS-1:0] header_i,
    input  wire  [  PORTS*DATA_BITS-1:0] data_i,
    output logic [            PORTS-1:0] credit_o,
    output logic [            PORTS-1:0] dropped_o,   // with the credit for a rejected packet's tail
    // Outputs, and the credits that come back to them
    output logic [            PORTS-1:0] valid_o,
    output logic [            PORTS-1:0] head_o,
    output logic [            PORTS-1:0] tail_o,
    output logic [PORTS*HEADER_BITS-1:0] header_o,
    output logic [  PORTS*DATA_BITS-1:0] data_o,
    input  wire  [            PORTS-1:0] credit_i
);
  localparam int PORT_BITS = PORTS > 1 ? $clog2(PORTS) : 1;
  localparam int FILL_BITS = $clog2(BUFFER + 1);
  localparam int FLIT_BITS = DATA_BITS + HEADER_BITS + 2;

  logic [PORTS-1:0] holding, under_way, taken, busy, can_send, locked, sends;
  logic [PORTS*PORT_BITS-1:0] ports;
  logic [PORTS*FLIT_BITS-1:0] fronts, sent;
  logic unused;

  // No core needs all of these.
  assign unused = ^{settings_i, load_i, under_way, taken, busy, can_send, locked};

  for (genvar p = 0; p < PORTS; p++) begin : g_port
    logic [HEADER_BITS-1:0] header;
    logic [PORT_BITS-1:0] route_port, front_port, port, port_q;
    logic [FILL_BITS-1:0] fill, unused_credits;
    logic under_way_q, free, unused_class, unused_vc;

    assign header = header_i[p*HEADER_BITS+:HEADER_BITS];

    flitloom_route #(
        .POLICY(POLICY),
        .IN_PORT(p),
        .DIGITS(DIGITS),
        .SIZES(DIGIT_SIZES),
        .CHOICE_DIGIT_BITS(CHOICE_DIGIT_BITS),
        .ROUTES(ROUTES),
        .PORT_BITS(PORT_BITS)
    ) u_route (
        .position_i,
        .routes_i,
        .address_i (32'(header[ADDRESS_BITS-1:0])),
        .choice_i  (32'(64'(header[ADDRESS_BITS+CHOICE_BITS-1:0]) >> ADDRESS_BITS)),
        .in_class_i(1'b0),
        .port_o    (route_port),
        .class_o   (unused_class)
    );

    flitloom_fifo #(
        .WIDTH(PORT_BITS + FLIT_BITS),
        .DEPTH(BUFFER)
    ) u_fifo (
        .clk_i,
        .rst_i,
        .push_i (valid_i[p]),
        .data_i ({route_port, data_i[p*DATA_BITS+:DATA_BITS], header, head_i[p], tail_i[p]}),
        .pop_i  (credit_o[p]),
        .front_o({front_port, fronts[p*FLIT_BITS+:FLIT_BITS]}),
        .fill_o (fill)
    );

    assign port = under_way_q ? port_q : front_port;
    assign ports[p*PORT_BITS+:PORT_BITS] = port;
    assign holding[p] = fill != '0;
    assign under_way[p] = under_way_q;
    assign taken[p] = locked[port] && !under_way_q;
    assign busy[p] = taken[p] || !can_send[port];
    assign locked[p] = !free;

    always_ff @(posedge clk_i) begin
      port_q <= port;
      if (rst_i) under_way_q <= 1'b0;
      else if (credit_o[p]) under_way_q <= !fronts[p*FLIT_BITS];
    end

    flitloom_output_unit #(
        .VCS(1),
        .BUFFER(BUFFER),
        .FLIT_BITS(FLIT_BITS),
        .SWITCH_DELAY(SWITCH_DELAY),
        .CREDIT_DELAY(CREDIT_DELAY)
    ) u_output (
        .clk_i,
        .rst_i,
        .free_o(free),
        .granted_i(sends[p] && !sent[p*FLIT_BITS]),
        .credits_o(unused_credits),
        .can_send_o(can_send[p]),
        .valid_i(sends[p]),
        .vc_i(1'b0),
        .flit_i(sent[p*FLIT_BITS+:FLIT_BITS]),
        .valid_o(valid_o[p]),
        .vc_o(unused_vc),
        .flit_o({
          data_o[p*DATA_BITS+:DATA_BITS], header_o[p*HEADER_BITS+:HEADER_BITS], head_o[p], tail_o[p]
        }),
        .credit_i(credit_i[p]),
        .credit_vc_i(1'b0)
    );
  end

  if (KIND != 4) begin : g_lossless
    assign dropped_o = '0;
  end
  if (KIND != 5) begin : g_unconfigured
    assign loaded_o = 1'b0;
  end

  if (KIND == 1) begin : g_bus
    flitloom_bus #(
        .PORTS(PORTS),
        .DATA_BITS(DATA_BITS),
        .FLIT_BITS(FLIT_BITS),
        .WIDTH(BUS_WIDTH),
        .ARBITRATION(ARBITRATION),
        .ARBITER(ARBITER),
        .SLOT_CYCLES(SLOT_CYCLES),
        .WEIGHTS(WEIGHTS)
    ) u_core (
        .clk_i,
        .rst_i,
        .holding_i(holding),
        .port_i(ports),
        .flit_i(fronts),
        .pop_o(credit_o),
        .can_send_i(can_send),
        .valid_o(sends),
        .flit_o(sent)
    );
  end else if (KIND == 2) begin : g_crossbar
    logic [PORTS-1:0] multicast;
    logic [PORTS*PORTS-1:0] wanted;

    for (genvar p = 0; p < PORTS; p++) begin : g_input
      if (GROUPS == 0) begin : g_unicast
        assign multicast[p] = 1'b0;
        assign wanted[p*PORTS+:PORTS] = PORTS'(1) << ports[p*PORT_BITS+:PORT_BITS];
      end else begin : g_groups
        logic [CHOICE_BITS-1:0] choice, choice_q;
        assign choice = under_way[p] ? choice_q : fronts[p*FLIT_BITS+2+ADDRESS_BITS+:CHOICE_BITS];
        assign multicast[p] = choice != '0;
        assign wanted[p*PORTS+:PORTS] = multicast[p] ? settings_i[(32'(choice)-1)*PORTS+:PORTS] :
            PORTS'(1) << ports[p*PORT_BITS+:PORT_BITS];
        always_ff @(posedge clk_i) choice_q <= choice;
      end
    end

    flitloom_crossbar #(
        .PORTS(PORTS),
        .FLIT_BITS(FLIT_BITS),
        .ARBITER(ARBITER),
        .SLOT_CYCLES(SLOT_CYCLES),
        .WEIGHTS(WEIGHTS)
    ) u_core (
        .clk_i,
        .rst_i,
        .holding_i(holding),
        .under_way_i(under_way),
        .multicast_i(multicast),
        .wanted_i(wanted),
        .flit_i(fronts),
        .pop_o(credit_o),
        .can_send_i(can_send),
        .valid_o(sends),
        .flit_o(sent)
    );
  end else if (KIND == 3) begin : g_voq_crossbar
    flitloom_voq_crossbar #(
        .PORTS(PORTS),
        .FLIT_BITS(FLIT_BITS),
        .DEPTH(QUEUE_DEPTH),
        .ITERATIONS(ITERATIONS)
    ) u_core (
        .clk_i,
        .rst_i,
        .holding_i(holding),
        .port_i(ports),
        .flit_i(fronts),
        .pop_o(credit_o),
        .can_send_i(can_send),
        .locked_i(locked),
        .valid_o(sends),
        .flit_o(sent)
    );
  end else if (KIND == 4) begin : g_delta
    flitloom_delta #(
        .PORTS(PORTS),
        .FLIT_BITS(FLIT_BITS),
        .A(DELTA_A),
        .B(DELTA_B),
        .STAGES(DELTA_STAGES),
        .WIRING(WIRING),
        .REJECTS(REJECTS)
    ) u_core (
        .clk_i,
        .rst_i,
        .holding_i(holding),
        .under_way_i(under_way),
        .busy_i(busy),
        .taken_i(taken),
        .port_i(ports),
        .flit_i(fronts),
        .pop_o(credit_o),
        .dropped_o,
        .valid_o(sends),
        .flit_o(sent)
    );
  end else begin : g_circuit
    flitloom_circuit #(
        .PORTS(PORTS),
        .FLIT_BITS(FLIT_BITS),
        .N(CLOS_N),
        .M(CLOS_M),
        .R(CLOS_R),
        .LEVELS(BENES_LEVELS)
    ) u_core (
        .clk_i,
        .rst_i,
        .settings_i,
        .load_i,
        .loaded_o,
        .holding_i(holding),
        .under_way_i(under_way),
        .port_i(ports),
        .flit_i(fronts),
        .pop_o(credit_o),
        .can_send_i(can_send),
        .valid_o(sends),
        .flit_o(sent)
    );
  end
endmodule

`default_nettype wire
