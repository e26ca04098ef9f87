// Gives one resource to one input at a time. The winner stays while it requests, up to and
// including a cycle with `finish_i`; the next is picked without a gap. A policy's state moves when
// a transfer starts. docs/arbiters.md has the rules.
`default_nettype none

module flitloom_arbiter #(
    parameter int INPUTS = 4,
    // 0 round robin, 1 static, 2 least recent, 3 FIFO, 4 slots, 5 weighted
    parameter int POLICY = 0,
    parameter int SLOT_CYCLES = 1,
    parameter logic [8*INPUTS-1:0] WEIGHTS = {INPUTS{8'd1}}  // 1 to 255; input 0's is lowest
) (
    input  wire               clk_i,
    input  wire               rst_i,
    input  wire  [INPUTS-1:0] request_i,
    input  wire               finish_i,   // the winner's transfer ends; ignored without a grant
    output logic [INPUTS-1:0] grant_o     // one-hot or zero; does not depend on finish_i
);
  localparam int STATIC = 1, LEAST_RECENT = 2, FIFO = 3, SLOTS = 4, WEIGHTED = 5;

  logic [INPUTS-1:0] held_q, pick;
  logic holding;

  assign holding = |(held_q & request_i);
  assign grant_o = holding ? held_q : pick;

  always_ff @(posedge clk_i) held_q <= rst_i || finish_i ? '0 : grant_o;

  if (POLICY == STATIC) begin : g_static
    assign pick = request_i & -request_i;

  end else if (POLICY == LEAST_RECENT) begin : g_least_recent
    // A held winner is at the back already, so it can be sent there in every cycle.
    flitloom_age_matrix #(
        .WIDTH(INPUTS)
    ) u_line (
        .clk_i,
        .rst_i,
        .request_i,
        .to_back_i(grant_o),
        .grant_o  (pick)
    );

  end else if (POLICY == FIFO) begin : g_fifo
    logic [INPUTS-1:0] waiting_q, waiting, arrivals, oldest;

    assign waiting = request_i & waiting_q;
    assign arrivals = request_i & ~waiting_q;
    assign pick = |waiting ? oldest : request_i & -request_i;

    flitloom_age_matrix #(
        .WIDTH(INPUTS)
    ) u_line (
        .clk_i,
        .rst_i,
        .request_i(waiting),
        .to_back_i(arrivals),
        .grant_o  (oldest)
    );

    always_ff @(posedge clk_i) begin
      if (rst_i) waiting_q <= '0;
      else waiting_q <= finish_i ? request_i & ~grant_o : request_i;
    end

  end else if (POLICY == SLOTS) begin : g_slots
    localparam int CYCLE_BITS = SLOT_CYCLES > 1 ? $clog2(SLOT_CYCLES) : 1;
    logic [CYCLE_BITS-1:0] cycle_q;
    logic [INPUTS-1:0] owner_q;
    logic last;

    assign last = cycle_q == CYCLE_BITS'(SLOT_CYCLES - 1);
    assign pick = request_i & owner_q;

    always_ff @(posedge clk_i) begin
      cycle_q <= rst_i || last ? '0 : cycle_q + 1'b1;
      if (rst_i) owner_q <= INPUTS'(1);
      else if (last) owner_q <= owner_q << 1 | owner_q >> (INPUTS - 1);
    end

  end else begin : g_rotating
    logic [INPUTS-1:0] pointer_q, pointer_d, next;
    logic start, again;  // again: the last winner's turn goes on

    assign start = |request_i && !holding;

    flitloom_round_robin #(
        .WIDTH(INPUTS)
    ) u_round_robin (
        .request_i,
        .pointer_i(pointer_q),
        .grant_o  (next),
        .pointer_o(pointer_d)
    );

    always_ff @(posedge clk_i) begin
      if (rst_i) pointer_q <= '0;
      else if (start && !again) pointer_q <= pointer_d;
    end

    if (POLICY == WEIGHTED) begin : g_weighted
      logic [INPUTS-1:0] last;  // the last winner, which is just below the pointer
      logic [7:0] left_q, further;

      assign last = ~pointer_q & ~(~pointer_q >> 1);
      assign again = left_q != '0 && |(request_i & last);
      assign pick = again ? last : next;

      always_comb begin
        further = '0;
        for (int i = 0; i < INPUTS; i++) further |= {8{next[i]}} & (WEIGHTS[8*i+:8] - 1'b1);
      end

      always_ff @(posedge clk_i) begin
        if (rst_i) left_q <= '0;
        else if (start) left_q <= again ? left_q - 1'b1 : further;
      end
    end else begin : g_plain
      assign again = 1'b0;
      assign pick  = next;
    end
  end
endmodule

`default_nettype wire
