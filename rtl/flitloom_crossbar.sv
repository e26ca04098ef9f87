// A crossbar core: a multiplexer and an arbiter for each output. An input keeps its outputs from
// a packet's head to its tail. flitloom_switch explains the ports.
//
// A multicast flit leaves on all outputs of its group at once. One multicast head at a time, the
// holder of the token, gathers outputs: two could each hold part of what both need.
`default_nettype none

module flitloom_crossbar #(
    parameter int PORTS = 4,
    parameter int FLIT_BITS = 8,
    parameter int ARBITER = 0,
    parameter int SLOT_CYCLES = 1,
    parameter logic [8*PORTS-1:0] WEIGHTS = {PORTS{8'd1}},
    parameter int PORT_BITS = PORTS > 1 ? $clog2(PORTS) : 1
) (
    input  wire                        clk_i,
    input  wire                        rst_i,
    input  wire  [          PORTS-1:0] holding_i,
    input  wire  [          PORTS-1:0] under_way_i,
    input  wire  [          PORTS-1:0] multicast_i,
    input  wire  [    PORTS*PORTS-1:0] wanted_i,     // [input][output]
    input  wire  [PORTS*FLIT_BITS-1:0] flit_i,
    output logic [          PORTS-1:0] pop_o,
    input  wire  [          PORTS-1:0] can_send_i,
    output logic [          PORTS-1:0] valid_o,
    output logic [PORTS*FLIT_BITS-1:0] flit_o
);
  logic [PORTS-1:0] token, asking;
  wire [PORTS-1:0] grants[PORTS];  // [output]

  flitloom_arbiter #(
      .INPUTS(PORTS)
  ) u_token (
      .clk_i,
      .rst_i,
      .request_i(holding_i & multicast_i & ~under_way_i),
      .finish_i (|(token & pop_o)),
      .grant_o  (token)
  );

  assign asking = under_way_i | (holding_i & (~multicast_i | token));

  for (genvar o = 0; o < PORTS; o++) begin : g_output
    logic [PORTS-1:0] request;
    logic [PORTS-1:0] refused, refused_so_far;  // inputs that want an output and cannot use it
    logic [PORT_BITS-1:0] source;
    logic [FLIT_BITS-1:0] flit;

    always_comb for (int i = 0; i < PORTS; i++) request[i] = asking[i] && wanted_i[i*PORTS+o];

    flitloom_arbiter #(
        .INPUTS(PORTS),
        .POLICY(ARBITER),
        .SLOT_CYCLES(SLOT_CYCLES),
        .WEIGHTS(WEIGHTS)
    ) u_arbiter (
        .clk_i,
        .rst_i,
        .request_i(request),
        .finish_i (valid_o[o] && flit[0]),
        .grant_o  (grants[o])
    );

    flitloom_encoder #(
        .WIDTH(PORTS)
    ) u_source (
        .one_hot_i(grants[o]),
        .index_o  (source)
    );

    assign refused = can_send_i[o] ? request & ~grants[o] : request;
    if (o == 0) begin : g_first
      assign refused_so_far = refused;
    end else begin : g_later
      assign refused_so_far = refused | g_output[o-1].refused_so_far;
    end

    assign flit = flit_i[source*FLIT_BITS+:FLIT_BITS];
    assign valid_o[o] = |(grants[o] & pop_o);
    assign flit_o[o*FLIT_BITS+:FLIT_BITS] = flit;
  end

  assign pop_o = holding_i & asking & ~g_output[PORTS-1].refused_so_far;
endmodule

`default_nettype wire
