// The rules of docs/arbiters.md, under any requests, withdrawals and finishes.
`default_nettype none

module proof_arbiter #(
    parameter int INPUTS = 5,
    parameter int POLICY = 0,
    parameter int OVERRUN = 1,  // 0: every transfer ends within its slot
    // 1: the wait is shorter by one. 2: no winner is ever held against another request.
    // 3: the bound also holds where the policy does not promise it.
    parameter int FALSE_CLAIM = 0
) (
    input wire              clk_i,
    input wire              rst_i,
    input wire [INPUTS-1:0] request_i,
    input wire              finish_i,
    input wire [INPUTS-1:0] watch_i     // its lowest bit in a reset picks whose wait is counted
);
  localparam int STATIC = 1, SLOTS = 4, WEIGHTED = 5, SLOT_CYCLES = 3;
  localparam logic [8*INPUTS-1:0] WEIGHTS = (8 * INPUTS)'({INPUTS{24'h020103}});

  logic rst, finish, holding, waiting, promised;
  logic [INPUTS-1:0] grant, held_q, watched_q, owner;
  logic [7:0] phase_q;  // the cycle within a frame of slots
  logic [5:0] waited_q, waited, bound;

  assign finish  = finish_i || OVERRUN == 0 && phase_q % 8'(SLOT_CYCLES) == 8'(SLOT_CYCLES - 1);
  assign owner   = INPUTS'(1) << phase_q / 8'(SLOT_CYCLES);
  assign holding = |(held_q & request_i);
  assign waiting = |(watched_q & request_i & ~grant);

  proof_reset u_reset (
      .clk_i,
      .rst_i,
      .rst_o(rst)
  );

  flitloom_arbiter #(
      .INPUTS(INPUTS),
      .POLICY(POLICY),
      .SLOT_CYCLES(SLOT_CYCLES),
      .WEIGHTS(WEIGHTS)
  ) u_arbiter (
      .clk_i,
      .rst_i   (rst),
      .request_i,
      .finish_i(finish),
      .grant_o (grant)
  );

  // Slots count cycles. The others count transfers, with the one under way when the wait began.
  assign waited = !waiting ? '0 : waited_q + 6'(POLICY == SLOTS || !holding || waited_q == '0);
  assign promised = POLICY == STATIC ? watched_q[0] : POLICY != SLOTS || OVERRUN == 0;

  always_comb begin
    bound = '0;
    for (int i = 0; i < INPUTS; i++) begin
      if (!watched_q[i]) begin
        bound += POLICY == WEIGHTED ? WEIGHTS[8*i+:6] : POLICY == SLOTS ? 6'(SLOT_CYCLES) : 6'd1;
      end
    end
    if (POLICY == STATIC) bound = 6'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst) watched_q <= watch_i & -watch_i;
    held_q   <= rst || finish ? '0 : grant;
    phase_q  <= rst || phase_q == 8'(INPUTS * SLOT_CYCLES - 1) ? '0 : phase_q + 1'b1;
    waited_q <= rst ? '0 : waited;
  end

  always_comb begin
    if (!rst) begin
      assert ((grant & (grant - 1'b1)) == '0);
      assert ((grant & ~request_i) == '0);
      if (holding) assert (grant == held_q);
      if (!holding && POLICY == SLOTS) assert (grant == (request_i & owner));
      if (POLICY != SLOTS) assert (|grant == |request_i);
      if (promised || FALSE_CLAIM == 3) assert (waited <= bound);

      if (FALSE_CLAIM == 1 && promised) assert (waited < bound);
      if (FALSE_CLAIM == 2 && holding) assert (request_i == held_q);
    end
  end
endmodule

`default_nettype wire
