// The crossbar core, between inputs that may pause in mid-packet and outputs that may stall, both
// for ever. A flit stays until it is popped, and a packet's outputs do not change.
//
// Fairness is in how waits are counted: only calm cycles do, in which every output can send and
// every input in mid-packet has a flit.
`default_nettype none

module proof_crossbar #(
    parameter int PORTS = 3,
    parameter int ARBITER = 0,
    parameter int MULTICAST = 1,
    parameter int WAIT = 0,  // a head's longest wait if packets have 1 or 2 flits; 0: any length
    // 1: the wait is shorter by one. 2: no tail goes to every output while another input waits.
    // 3: the outputs never all carry tails of different inputs.
    parameter int FALSE_CLAIM = 0
) (
    input wire                   clk_i,
    input wire                   rst_i,
    input wire [      PORTS-1:0] offer_i,
    input wire [      PORTS-1:0] multicast_i,
    input wire [PORTS*PORTS-1:0] wanted_i,
    input wire [      PORTS-1:0] tail_i,
    input wire [      PORTS-1:0] data_i,
    input wire [      PORTS-1:0] can_send_i,
    input wire [      PORTS-1:0] watch_i       // its lowest bit in a reset picks whose wait counts
);
  // A flit is its input's number, one-hot, then a bit of data and the tail mark.
  localparam int FLIT_BITS = PORTS + 2, SLOTS = 4;

  logic rst, calm;
  logic [PORTS-1:0] holding, multicast, tail, pop, valid, waiting_q, under_way_q, watched_q;
  logic [PORTS*PORTS-1:0] wanted;
  logic [PORTS*FLIT_BITS-1:0] fronts, sent;
  logic [4:0] waited_q;

  assign holding = offer_i | waiting_q;
  assign tail = WAIT != 0 ? tail_i | under_way_q : tail_i;
  assign calm = &can_send_i && (under_way_q & ~holding) == '0;

  proof_reset u_reset (
      .clk_i,
      .rst_i,
      .rst_o(rst)
  );

  flitloom_crossbar #(
      .PORTS(PORTS),
      .FLIT_BITS(FLIT_BITS),
      .ARBITER(ARBITER),
      .WEIGHTS({PORTS{8'd2}})
  ) u_crossbar (
      .clk_i,
      .rst_i      (rst),
      .holding_i  (holding),
      .under_way_i(under_way_q),
      .multicast_i(multicast),
      .wanted_i   (wanted),
      .flit_i     (fronts),
      .pop_o      (pop),
      .can_send_i,
      .valid_o    (valid),
      .flit_o     (sent)
  );

  for (genvar i = 0; i < PORTS; i++) begin : g_input
    logic [PORTS-1:0] group, outputs, outputs_q;
    logic multicast_q, fresh;

    assign fresh = !waiting_q[i] && !under_way_q[i];
    assign group = wanted_i[i*PORTS+:PORTS];
    assign multicast[i] = MULTICAST != 0 && (fresh ? multicast_i[i] : multicast_q);
    assign outputs = !fresh ? outputs_q : multicast[i] ? group : group & -group;
    assign wanted[i*PORTS+:PORTS] = outputs;
    assign fronts[i*FLIT_BITS+:FLIT_BITS] = {PORTS'(1) << i, data_i[i], tail[i]};

    always_ff @(posedge clk_i) begin
      outputs_q   <= outputs;
      multicast_q <= multicast[i];
    end

    always_comb begin
      if (!rst && FALSE_CLAIM == 2 && pop[i] && under_way_q[i] && tail[i] && &outputs) begin
        assert (waiting_q == '0);
      end
    end
  end

  for (genvar o = 0; o < PORTS; o++) begin : g_output
    logic [PORTS-1:0] senders, owner_q;  // the inputs popped for it; the one in mid-packet on it
    logic [FLIT_BITS-1:0] flit;

    assign flit = sent[o*FLIT_BITS+:FLIT_BITS];
    always_comb for (int i = 0; i < PORTS; i++) senders[i] = pop[i] && wanted[i*PORTS+o];

    always_ff @(posedge clk_i) begin
      if (rst) owner_q <= '0;
      else if (valid[o]) owner_q <= flit[0] ? '0 : flit[2+:PORTS];
    end

    always_comb begin
      if (!rst) begin
        assert ((senders & (senders - 1'b1)) == '0);
        assert (valid[o] == |senders);
        for (int i = 0; i < PORTS; i++) begin
          if (senders[i]) assert (flit == fronts[i*FLIT_BITS+:FLIT_BITS]);
        end
        if (valid[o]) assert (can_send_i[o]);
        // A head finds the output free, and any other flit finds it its own.
        if (valid[o]) assert (owner_q == (senders & under_way_q));
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst) watched_q <= watch_i & -watch_i;
    waiting_q <= rst ? '0 : holding & ~pop;
    under_way_q <= rst ? '0 : (under_way_q & ~pop) | (pop & ~tail);
    waited_q <= !rst && |(watched_q & holding & ~pop) ? waited_q + 5'(calm) : '0;
  end

  always_comb begin
    if (!rst) begin
      assert ((pop & ~holding) == '0);
      if (calm) assert ((under_way_q & ~pop) == '0);
      // No deadlock. Slots may idle, by design.
      if (calm && ARBITER != SLOTS) assert (|pop == |holding);
      if (WAIT != 0) assert (waited_q <= 5'(FALSE_CLAIM == 1 ? WAIT - 1 : WAIT));
      if (FALSE_CLAIM == 3) assert (!(&(valid & pop & under_way_q & tail)));
    end
  end
endmodule

`default_nettype wire
