// Matches inputs with outputs. Each port of one side picks among its requests, and then each port
// of the other side among those that picked it: outputs first for iSLIP, inputs first for the
// separable allocator. Pointers move only for a match in the first iteration.
`default_nettype none

module flitloom_switch_allocator #(
    parameter int PORTS = 3,
    parameter bit INPUT_FIRST = 1'b0,
    parameter int ITERATIONS = 1
) (
    input  wire                    clk_i,
    input  wire                    rst_i,
    input  wire  [PORTS*PORTS-1:0] request_i,  // [input][output]
    output logic [PORTS*PORTS-1:0] outputs_o,  // [input][output]
    output logic [PORTS*PORTS-1:0] inputs_o    // [output][input]
);
  localparam int CELLS = PORTS * PORTS;

  function automatic logic [CELLS-1:0] transpose(input logic [CELLS-1:0] matrix);
    for (int row = 0; row < PORTS; row++)
      for (int column = 0; column < PORTS; column++)
        transpose[column*PORTS+row] = matrix[row*PORTS+column];
  endfunction

  // A row for each port of the side that picks first; "answer" names have one for the other side.
  logic [CELLS-1:0] requests;
  assign requests = INPUT_FIRST ? request_i : transpose(request_i);

  for (genvar p = 0; p < PORTS; p++) begin : g_pointer
    logic [PORTS-1:0] pick_q, answer_q;
  end

  for (genvar n = 0; n < ITERATIONS; n++) begin : g_iteration
    logic [CELLS-1:0] picks, offers, answers, pairs, earlier, all_pairs;
    logic [PORTS-1:0] answered;  // in an earlier iteration

    if (n == 0) begin : g_first
      assign earlier = '0;
    end else begin : g_later
      assign earlier = g_iteration[n-1].all_pairs;
    end

    always_comb begin
      answered = '0;
      for (int p = 0; p < PORTS; p++) answered |= earlier[p*PORTS+:PORTS];
    end

    assign offers = transpose(picks);
    assign pairs = transpose(answers);
    assign all_pairs = earlier | pairs;

    for (genvar p = 0; p < PORTS; p++) begin : g_port
      logic [PORTS-1:0] pick_d, answer_d;

      flitloom_round_robin #(
          .WIDTH(PORTS)
      ) u_pick (
          .request_i(|earlier[p*PORTS+:PORTS] ? '0 : requests[p*PORTS+:PORTS] & ~answered),
          .pointer_i(g_pointer[p].pick_q),
          .grant_o  (picks[p*PORTS+:PORTS]),
          .pointer_o(pick_d)
      );

      flitloom_round_robin #(
          .WIDTH(PORTS)
      ) u_answer (
          .request_i(offers[p*PORTS+:PORTS]),
          .pointer_i(g_pointer[p].answer_q),
          .grant_o  (answers[p*PORTS+:PORTS]),
          .pointer_o(answer_d)
      );

      if (n == 0) begin : g_move
        always_ff @(posedge clk_i) begin
          if (rst_i) begin
            g_pointer[p].pick_q   <= '0;
            g_pointer[p].answer_q <= '0;
          end else begin
            if (|pairs[p*PORTS+:PORTS]) g_pointer[p].pick_q <= pick_d;
            if (|offers[p*PORTS+:PORTS]) g_pointer[p].answer_q <= answer_d;
          end
        end
      end else begin : g_stay
        logic unused;
        assign unused = ^{pick_d, answer_d};
      end
    end
  end

  logic [CELLS-1:0] matching;
  assign matching  = g_iteration[ITERATIONS-1].all_pairs;
  assign outputs_o = INPUT_FIRST ? matching : transpose(matching);
  assign inputs_o  = INPUT_FIRST ? transpose(matching) : matching;
endmodule

`default_nettype wire
