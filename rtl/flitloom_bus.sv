// A shared bus core. flitloom_switch explains the ports.
//
// A transfer wins the bus and spends ARBITRATION cycles on that, then one on the address and one
// on the command; then each flit crosses in beats of WIDTH data bits. A busy target ends it at the
// address. So does a flit that is missing, or that the target has no room for, in mid-packet: a
// bus that waited would hold up everyone, and could deadlock in a larger fabric.
//
// The first master to address a target claims it until its tail has crossed. The claim then goes
// round among the masters that the target has refused, which ask again only once it is free.
`default_nettype none

module flitloom_bus #(
    parameter int PORTS = 4,
    parameter int DATA_BITS = 8,
    parameter int FLIT_BITS = 12,  // the data are its top bits
    parameter int WIDTH = DATA_BITS,
    parameter int ARBITRATION = 1,
    parameter int ARBITER = 0,
    parameter int SLOT_CYCLES = 1,
    parameter logic [8*PORTS-1:0] WEIGHTS = {PORTS{8'd1}},
    parameter int PORT_BITS = PORTS > 1 ? $clog2(PORTS) : 1
) (
    input  wire                        clk_i,
    input  wire                        rst_i,
    input  wire  [          PORTS-1:0] holding_i,
    input  wire  [PORTS*PORT_BITS-1:0] port_i,
    input  wire  [PORTS*FLIT_BITS-1:0] flit_i,
    output logic [          PORTS-1:0] pop_o,
    input  wire  [          PORTS-1:0] can_send_i,
    output logic [          PORTS-1:0] valid_o,
    output logic [PORTS*FLIT_BITS-1:0] flit_o
);
  localparam int BEATS = (DATA_BITS + WIDTH - 1) / WIDTH;
  localparam int SIDE_BITS = FLIT_BITS - DATA_BITS;
  localparam int PHASE_BITS = $clog2(ARBITRATION + 3);
  localparam int BEAT_BITS = $clog2(BEATS + 1);

  logic [PORTS-1:0] grant, owner_q, backing_off_q, claiming_q, taken, busy;  // of the masters
  logic [PORTS-1:0] rivals, heir, unused_pointer;
  logic [PORTS-1:0] target, claimed_q;
  logic [PORT_BITS-1:0] master;
  logic [PHASE_BITS-1:0] elapsed_q;
  logic [BEAT_BITS-1:0] beat_q;
  logic [FLIT_BITS-1:0] flit;
  logic [BEATS*WIDTH-1:0] padded, gathered, gathered_q;
  logic [WIDTH-1:0] lines;
  logic address_phase, data_phase, refused, moving, delivering, finish;

  for (genvar m = 0; m < PORTS; m++) begin : g_master
    assign taken[m] = claimed_q[port_i[m*PORT_BITS+:PORT_BITS]] && !claiming_q[m];
    assign busy[m]  = taken[m] || !can_send_i[port_i[m*PORT_BITS+:PORT_BITS]];
    assign rivals[m] = backing_off_q[m] && !grant[m] && target[port_i[m*PORT_BITS+:PORT_BITS]];
  end

  flitloom_round_robin #(
      .WIDTH(PORTS)
  ) u_heir (
      .request_i(rivals),
      .pointer_i(-grant),
      .grant_o  (heir),
      .pointer_o(unused_pointer)
  );

  flitloom_arbiter #(
      .INPUTS(PORTS),
      .POLICY(ARBITER),
      .SLOT_CYCLES(SLOT_CYCLES),
      .WEIGHTS(WEIGHTS)
  ) u_arbiter (
      .clk_i,
      .rst_i,
      .request_i(owner_q | (holding_i & ~(backing_off_q & busy))),
      .finish_i (finish),
      .grant_o  (grant)
  );

  flitloom_encoder #(
      .WIDTH(PORTS)
  ) u_master (
      .one_hot_i(grant),
      .index_o  (master)
  );

  assign target = PORTS'(1) << port_i[master*PORT_BITS+:PORT_BITS];
  assign address_phase = elapsed_q == PHASE_BITS'(ARBITRATION);
  assign data_phase = elapsed_q == PHASE_BITS'(ARBITRATION + 2);
  assign refused = (address_phase || data_phase) && |(grant & busy);
  assign moving = data_phase && !refused && |(grant & holding_i);
  assign delivering = moving && beat_q == BEAT_BITS'(BEATS - 1);
  assign finish = refused || (data_phase && !moving) || (delivering && flit[0]);

  assign flit = flit_i[master*FLIT_BITS+:FLIT_BITS];
  assign padded = (BEATS * WIDTH)'(flit[SIDE_BITS+:DATA_BITS]);
  assign lines = padded[beat_q*WIDTH+:WIDTH];
  assign gathered = (BEATS * WIDTH)'({lines, gathered_q} >> WIDTH);

  assign pop_o = delivering ? grant : '0;
  assign valid_o = delivering ? target : '0;
  for (genvar o = 0; o < PORTS; o++) begin : g_target
    assign flit_o[o*FLIT_BITS+:FLIT_BITS] = {gathered[DATA_BITS-1:0], flit[SIDE_BITS-1:0]};
  end

  always_ff @(posedge clk_i) begin
    gathered_q <= gathered;
    owner_q <= rst_i || finish ? '0 : grant;
    if (rst_i || finish) elapsed_q <= '0;
    else if (|grant && !data_phase) elapsed_q <= elapsed_q + 1'b1;
    if (rst_i || delivering) beat_q <= '0;
    else if (moving) beat_q <= beat_q + 1'b1;
    if (rst_i) begin
      claiming_q <= '0;
      claimed_q  <= '0;
    end else if (delivering && flit[0]) begin
      claiming_q <= (claiming_q & ~grant) | heir;
      if (rivals == '0) claimed_q <= claimed_q & ~target;
    end else if (address_phase && |(grant & ~taken)) begin
      claiming_q <= claiming_q | grant;
      claimed_q  <= claimed_q | target;
    end
    if (rst_i) backing_off_q <= '0;
    else if (finish) backing_off_q <= refused ? backing_off_q | grant : backing_off_q & ~grant;
  end
endmodule

`default_nettype wire
