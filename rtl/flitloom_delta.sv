// An unbuffered delta network as a core: STAGES stages of A x B elements, which a flit crosses in
// one cycle. Each stage routes by one digit of the output's number, the highest first.
// flitloom_switch explains the ports.
//
// A flit that loses tries again in the next cycle. With REJECTS, a head that loses, or finds its
// output in another packet, is dropped with the rest of its packet; flits in mid-packet, which
// cannot be dropped, then go first. Without, one input at a time goes first, until it has sent a
// flit: turns at the elements alone could shut an input out.
`default_nettype none

module flitloom_delta #(
    parameter int PORTS = 4,
    parameter int FLIT_BITS = 8,
    parameter int A = 2,
    parameter int B = 2,
    parameter int STAGES = 2,
    parameter int WIRING = 0,  // 0 omega, 1 butterfly, 2 baseline
    parameter int REJECTS = 0,
    parameter int PORT_BITS = PORTS > 1 ? $clog2(PORTS) : 1
) (
    input  wire                        clk_i,
    input  wire                        rst_i,
    input  wire  [          PORTS-1:0] holding_i,
    input  wire  [          PORTS-1:0] under_way_i,
    input  wire  [          PORTS-1:0] busy_i,
    input  wire  [          PORTS-1:0] taken_i,
    input  wire  [PORTS*PORT_BITS-1:0] port_i,
    input  wire  [PORTS*FLIT_BITS-1:0] flit_i,
    output logic [          PORTS-1:0] pop_o,
    output logic [          PORTS-1:0] dropped_o,
    output logic [          PORTS-1:0] valid_o,
    output logic [PORTS*FLIT_BITS-1:0] flit_o
);
  localparam int DIGIT_BITS = B > 1 ? $clog2(B) : 1;
  localparam int WIDTH = 1 + PORT_BITS + FLIT_BITS;  // {first, port, flit}

  logic [PORT_BITS-1:0] favoured_q;
  always_ff @(posedge clk_i) begin
    if (rst_i) favoured_q <= '0;
    else if (|holding_i && (!holding_i[favoured_q] || pop_o[favoured_q]))
      favoured_q <= favoured_q == PORT_BITS'(PORTS - 1) ? '0 : favoured_q + 1'b1;
  end

  // What feeds a port: an input of the network, or else element * B + port of the stage before.
  function automatic int source_of(input int stage, input int element, input int port);
    int size, block, prior;
    size  = A ** (STAGES - 1 - stage);
    block = element / size;
    prior = WIRING == 2 ? element % size * A + port : port * size + element % size;
    if (WIRING == 0) source_of = port * size * B ** stage + element;
    else if (stage == 0) source_of = element * A + port;
    else source_of = (block / B * size * A + prior) * B + block % B;
  endfunction

  // The wires ahead of each stage, and after the last.
  for (genvar s = 0; s <= STAGES; s++) begin : g_cut
    localparam int WIRES = B ** s * A ** (STAGES - s);
    wire valid[WIRES], passed[WIRES];
    wire [WIDTH-1:0] data[WIRES];
  end

  for (genvar s = 0; s < STAGES; s++) begin : g_stage
    for (genvar e = 0; e < B ** s * A ** (STAGES - 1 - s); e++) begin : g_element
      logic [A-1:0] in_valid, first, in_passed;
      logic [A*DIGIT_BITS-1:0] digits;
      logic [A*WIDTH-1:0] in_data;
      logic [B-1:0] out_valid, out_passed;
      logic [B*WIDTH-1:0] out_data;

      for (genvar p = 0; p < A; p++) begin : g_in
        localparam int SOURCE = source_of(s, e, p);
        localparam int WEIGHT = B ** (STAGES - 1 - s);
        assign in_valid[p] = g_cut[s].valid[SOURCE];
        assign in_data[p*WIDTH+:WIDTH] = g_cut[s].data[SOURCE];
        assign first[p] = g_cut[s].data[SOURCE][WIDTH-1];
        assign digits[p*DIGIT_BITS+:DIGIT_BITS] =
            DIGIT_BITS'(32'(g_cut[s].data[SOURCE][FLIT_BITS+:PORT_BITS]) / WEIGHT % B);
        assign g_cut[s].passed[SOURCE] = in_passed[p];
      end

      flitloom_element #(
          .A(A),
          .B(B),
          .WIDTH(WIDTH)
      ) u_element (
          .clk_i,
          .rst_i,
          .valid_i (in_valid),
          .first_i (first),
          .digit_i (digits),
          .data_i  (in_data),
          .passed_o(in_passed),
          .valid_o (out_valid),
          .data_o  (out_data),
          .passed_i(out_passed)
      );

      for (genvar p = 0; p < B; p++) begin : g_out
        assign g_cut[s+1].valid[e*B+p] = out_valid[p];
        assign g_cut[s+1].data[e*B+p] = out_data[p*WIDTH+:WIDTH];
        assign out_passed[p] = g_cut[s+1].passed[e*B+p];
      end
    end
  end

  for (genvar i = 0; i < A ** STAGES; i++) begin : g_input
    if (i < PORTS) begin : g_used
      logic discarding_q, discard;

      assign g_cut[0].valid[i] = holding_i[i] && !busy_i[i] && !discarding_q;
      assign g_cut[0].data[i] = {
        REJECTS != 0 ? under_way_i[i] : favoured_q == PORT_BITS'(i),
        port_i[i*PORT_BITS+:PORT_BITS],
        flit_i[i*FLIT_BITS+:FLIT_BITS]
      };
      assign discard = REJECTS != 0 && holding_i[i] && (discarding_q || taken_i[i] ||
          (!under_way_i[i] && !busy_i[i] && !g_cut[0].passed[i]));
      assign pop_o[i] = g_cut[0].passed[i] || discard;
      assign dropped_o[i] = discard && flit_i[i*FLIT_BITS];

      always_ff @(posedge clk_i) discarding_q <= !rst_i && !dropped_o[i] && (discarding_q || discard);
    end else begin : g_spare
      assign g_cut[0].valid[i] = 1'b0;
      assign g_cut[0].data[i]  = '0;
    end
  end

  for (genvar o = 0; o < B ** STAGES; o++) begin : g_output
    assign g_cut[STAGES].passed[o] = 1'b1;
    if (o < PORTS) begin : g_used
      assign valid_o[o] = g_cut[STAGES].valid[o];
      assign flit_o[o*FLIT_BITS+:FLIT_BITS] = g_cut[STAGES].data[o][FLIT_BITS-1:0];
    end
  end

  // A network with more inputs than outputs, or the reverse, leaves half of some ports idle.
  for (genvar i = A ** STAGES; i < PORTS; i++) begin : g_no_input
    logic unused;
    assign unused = ^{
      holding_i[i],
      under_way_i[i],
      busy_i[i],
      taken_i[i],
      port_i[i*PORT_BITS+:PORT_BITS],
      flit_i[i*FLIT_BITS+:FLIT_BITS]
    };
    assign pop_o[i] = 1'b0;
    assign dropped_o[i] = 1'b0;
  end

  for (genvar o = B ** STAGES; o < PORTS; o++) begin : g_no_output
    assign valid_o[o] = 1'b0;
    assign flit_o[o*FLIT_BITS+:FLIT_BITS] = '0;
  end
endmodule

`default_nettype wire
