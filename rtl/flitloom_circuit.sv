// A circuit-switched Clos network C(N, M, R) as a core, or with LEVELS a Benes network of
// 2^LEVELS ports. flitloom_switch explains the ports.
//
// It is stages of multiplexers, each with a 16-bit setting: 0 for off, else its choice plus one.
// A flit waits until the settings lead from its input to its output. While `load_i` is high, no
// packet starts on a path that `settings_i` would change. They are taken, with `loaded_o`, in the
// first cycle in which no such path is in mid-packet.
`default_nettype none

module flitloom_circuit #(
    parameter int PORTS = 4,
    parameter int FLIT_BITS = 8,
    parameter int N = 2,
    parameter int M = 2,
    parameter int R = 2,
    parameter int LEVELS = 0,
    parameter int SETTINGS = LEVELS > 0 ? (2 * LEVELS - 1) << LEVELS : (2 * M + N) * R,
    parameter int PORT_BITS = PORTS > 1 ? $clog2(PORTS) : 1
) (
    input  wire                        clk_i,
    input  wire                        rst_i,
    input  wire  [    16*SETTINGS-1:0] settings_i,
    input  wire                        load_i,
    output logic                       loaded_o,
    input  wire  [          PORTS-1:0] holding_i,
    input  wire  [          PORTS-1:0] under_way_i,
    input  wire  [PORTS*PORT_BITS-1:0] port_i,
    input  wire  [PORTS*FLIT_BITS-1:0] flit_i,
    output logic [          PORTS-1:0] pop_o,
    input  wire  [          PORTS-1:0] can_send_i,
    output logic [          PORTS-1:0] valid_o,
    output logic [PORTS*FLIT_BITS-1:0] flit_o
);
  localparam int STAGES = LEVELS > 0 ? 2 * LEVELS - 1 : 3;
  localparam int ENDS = LEVELS > 0 ? 1 << LEVELS : N * R;
  localparam int INNER = LEVELS > 0 ? ENDS : M * R;
  // A wire carries {disturbed, under way, holding, port, flit}.
  localparam int HOLDING = PORT_BITS + FLIT_BITS, UNDER_WAY = HOLDING + 1, DISTURBED = HOLDING + 2;

  function automatic int benes_bit(input int stage);
    benes_bit = stage < LEVELS ? stage : 2 * LEVELS - 2 - stage;
  endfunction

  // A multiplexer's choices are the wires first, first + step, and so on, of the cut before it.
  function automatic int first_of(input int stage, input int mux);
    if (LEVELS > 0) first_of = mux & ~(1 << benes_bit(stage));
    else first_of = stage == 0 ? mux / M * N : stage == 1 ? mux / R : mux / N;
  endfunction

  logic [SETTINGS-1:0] conflicts;
  assign loaded_o = load_i && conflicts == '0;

  // The wires ahead of each stage, and after the last.
  for (genvar s = 0; s <= STAGES; s++) begin : g_cut
    localparam int WIRES = s == 0 || s == STAGES ? ENDS : INNER;
    wire [DISTURBED:0] forward[WIRES];
    logic [WIRES-1:0] taken;
  end

  for (genvar s = 0; s < STAGES; s++) begin : g_stage
    localparam int MUXES = s == STAGES - 1 ? ENDS : INNER;
    localparam int FEEDS = s == 0 ? ENDS : INNER;
    localparam int FEED_BITS = FEEDS > 1 ? $clog2(FEEDS) : 1;
    localparam int STEP = LEVELS > 0 ? 1 << benes_bit(s) : s == 0 ? 1 : s == 1 ? M : R;
    localparam int BITS = $clog2((LEVELS > 0 ? 2 : s == 0 ? N : s == 1 ? R : M) + 1);
    logic [MUXES*FEED_BITS-1:0] sources;

    for (genvar x = 0; x < MUXES; x++) begin : g_mux
      localparam int AT = s * INNER + x;
      localparam int FIRST = first_of(s, x);
      logic [BITS-1:0] setting_q;
      logic [FEED_BITS-1:0] source;
      logic [DISTURBED:0] chosen;
      logic changing;

      assign source = FEED_BITS'(FIRST + (32'(setting_q) - 1) * STEP);
      assign chosen = setting_q == '0 ? '0 : g_cut[s].forward[source];
      assign changing = load_i && settings_i[16*AT+:16] != 16'(setting_q);
      assign conflicts[AT] = changing && chosen[UNDER_WAY];
      assign sources[x*FEED_BITS+:FEED_BITS] = source;
      assign g_cut[s+1].forward[x] = {chosen[DISTURBED] || changing, chosen[UNDER_WAY:0]};

      always_ff @(posedge clk_i) begin
        if (rst_i) setting_q <= '0;
        else if (loaded_o) setting_q <= settings_i[16*AT+:BITS];
      end
    end

    always_comb begin
      g_cut[s].taken = '0;
      for (int x = 0; x < MUXES; x++)
        if (g_cut[s+1].taken[x]) g_cut[s].taken[sources[x*FEED_BITS+:FEED_BITS]] = 1'b1;
    end
  end

  for (genvar p = 0; p < ENDS; p++) begin : g_end
    if (p < PORTS) begin : g_used
      logic [DISTURBED:0] arriving;

      assign g_cut[0].forward[p] = {
        1'b0,
        under_way_i[p],
        holding_i[p],
        port_i[p*PORT_BITS+:PORT_BITS],
        flit_i[p*FLIT_BITS+:FLIT_BITS]
      };
      assign arriving = g_cut[STAGES].forward[p];
      assign valid_o[p] = arriving[HOLDING] && arriving[FLIT_BITS+:PORT_BITS] == PORT_BITS'(p) &&
          can_send_i[p] && (arriving[UNDER_WAY] || !arriving[DISTURBED]);
      assign flit_o[p*FLIT_BITS+:FLIT_BITS] = arriving[FLIT_BITS-1:0];
      assign g_cut[STAGES].taken[p] = valid_o[p];
      assign pop_o[p] = g_cut[0].taken[p];
    end else begin : g_spare
      logic unused;
      assign unused = g_cut[0].taken[p];
      assign g_cut[0].forward[p] = '0;
      assign g_cut[STAGES].taken[p] = 1'b0;
    end
  end
endmodule

`default_nettype wire
