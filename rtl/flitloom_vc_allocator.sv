// Grants output VCs to heads. Each head asks for some VCs of one port: under iSLIP it bids for
// them all, under separable input-first for one. Each output VC grants one bid, and each head
// accepts one grant. Pointers move only for an accept in the first iteration.
`default_nettype none

module flitloom_vc_allocator #(
    parameter int PORTS = 3,
    parameter int VCS = 2,
    parameter bit INPUT_FIRST = 1'b0,
    parameter int ITERATIONS = 1,
    parameter int PORT_BITS = PORTS > 1 ? $clog2(PORTS) : 1,
    parameter int HEADS = PORTS * VCS
) (
    input  wire                        clk_i,
    input  wire                        rst_i,
    input  wire  [HEADS*PORT_BITS-1:0] port_i,     // [input VC]
    input  wire  [      HEADS*VCS-1:0] allowed_i,  // [input VC][VC of that port]: wanted and free
    output logic [      HEADS*VCS-1:0] granted_o,  // [input VC][VC of that port]
    output logic [      PORTS*VCS-1:0] taken_o     // [output VC]
);
  // A head's round robin runs over all output VCs. It starts after the last one accepted if that
  // is on the port now wanted, and otherwise at that port's first.
  for (genvar h = 0; h < HEADS; h++) begin : g_head
    logic [PORT_BITS-1:0] port, port_q;
    logic [VCS-1:0] pointer, pointer_q;
    assign port = port_i[h*PORT_BITS+:PORT_BITS];
    assign pointer = port == port_q ? pointer_q : '0;
  end

  for (genvar o = 0; o < PORTS * VCS; o++) begin : g_output
    logic [HEADS-1:0] pointer_q;
  end

  // The heads that want each port.
  logic [HEADS-1:0] wanting[2**PORT_BITS];
  always_comb begin
    for (int p = 0; p < 2 ** PORT_BITS; p++) wanting[p] = '0;
    for (int h = 0; h < HEADS; h++) wanting[port_i[h*PORT_BITS+:PORT_BITS]][h] = 1'b1;
  end

  for (genvar n = 0; n < ITERATIONS; n++) begin : g_iteration
    logic [HEADS*VCS-1:0] granted_earlier, granted;
    logic [PORTS*VCS-1:0] taken_earlier, taken;
    // For each VC index, one bit for each head: it concerns the port that the head wants.
    wire [HEADS-1:0] bids[VCS], offers[VCS], accepts[VCS];

    if (n == 0) begin : g_first
      assign granted_earlier = '0;
      assign taken_earlier   = '0;
    end else begin : g_later
      assign granted_earlier = g_iteration[n-1].granted;
      assign taken_earlier   = g_iteration[n-1].taken;
    end

    for (genvar h = 0; h < HEADS; h++) begin : g_bidder
      logic [VCS-1:0] earlier, open, first_choice, offered, accepted, pointer_d, unused_pointer;

      assign earlier = granted_earlier[h*VCS+:VCS];
      assign open = |earlier ? '0 : allowed_i[h*VCS+:VCS] & ~taken_earlier[g_head[h].port*VCS+:VCS];
      assign granted[h*VCS+:VCS] = earlier | accepted;

      flitloom_round_robin #(
          .WIDTH(VCS)
      ) u_choose (
          .request_i(open),
          .pointer_i(g_head[h].pointer),
          .grant_o  (first_choice),
          .pointer_o(unused_pointer)
      );

      flitloom_round_robin #(
          .WIDTH(VCS)
      ) u_accept (
          .request_i(offered),
          .pointer_i(g_head[h].pointer),
          .grant_o  (accepted),
          .pointer_o(pointer_d)
      );

      for (genvar v = 0; v < VCS; v++) begin : g_vc
        assign bids[v][h] = INPUT_FIRST ? first_choice[v] : open[v];
        assign offered[v] = offers[v][h];
        assign accepts[v][h] = accepted[v];
      end

      if (n == 0) begin : g_move
        always_ff @(posedge clk_i) begin
          if (rst_i) begin
            g_head[h].port_q <= '0;
            g_head[h].pointer_q <= '0;
          end else if (|offered) begin
            g_head[h].port_q <= g_head[h].port;
            g_head[h].pointer_q <= pointer_d;
          end
        end
      end else begin : g_stay
        logic unused;
        assign unused = ^pointer_d;
      end
    end

    for (genvar v = 0; v < VCS; v++) begin : g_index
      for (genvar p = 0; p < PORTS; p++) begin : g_port
        logic [HEADS-1:0] grant, grants_so_far, pointer_d;
        logic accepted;

        flitloom_round_robin #(
            .WIDTH(HEADS)
        ) u_grant (
            .request_i(bids[v] & wanting[p]),
            .pointer_i(g_output[p*VCS+v].pointer_q),
            .grant_o  (grant),
            .pointer_o(pointer_d)
        );

        if (p == 0) begin : g_first
          assign grants_so_far = grant;
        end else begin : g_later
          assign grants_so_far = grant | g_port[p-1].grants_so_far;
        end

        assign accepted = |(grant & accepts[v]);
        assign taken[p*VCS+v] = taken_earlier[p*VCS+v] || accepted;

        if (n == 0) begin : g_move
          always_ff @(posedge clk_i) begin
            if (rst_i) g_output[p*VCS+v].pointer_q <= '0;
            else if (accepted) g_output[p*VCS+v].pointer_q <= pointer_d;
          end
        end else begin : g_stay
          logic unused;
          assign unused = ^pointer_d;
        end
      end
      assign offers[v] = g_port[PORTS-1].grants_so_far;
    end
  end

  assign granted_o = g_iteration[ITERATIONS-1].granted;
  assign taken_o   = g_iteration[ITERATIONS-1].taken;
endmodule

`default_nettype wire
