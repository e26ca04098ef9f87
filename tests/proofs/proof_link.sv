// A credit link: a sender that respects `can_send_o`, a delay line each way, and a FIFO for each VC
// that may stall for ever. No FIFO overflows, and no flit or credit is lost.
`default_nettype none

module proof_link #(
    parameter int VCS = 2,  // 1 or 2
    parameter int BUFFER = 2,
    parameter int LATENCY = 1,
    // 1: see proof_order. 2: flits arrive a cycle sooner. 3: credits do.
    parameter int FALSE_CLAIM = 0
) (
    input wire clk_i,
    input wire rst_i,
    input wire send_i,
    input wire send_vc_i,
    input wire data_i,
    input wire pop_i,
    input wire pop_vc_i,
    input wire follow_i
);
  localparam int FILL_BITS = $clog2(BUFFER + 1), COUNT_BITS = $clog2(BUFFER + 2);

  logic rst, valid, vc, data, credit, credit_vc;
  logic [VCS-1:0] can_send, sent, popped, drained;
  logic [VCS*FILL_BITS-1:0] credits;

  proof_reset u_reset (
      .clk_i,
      .rst_i,
      .rst_o(rst)
  );

  flitloom_credits #(
      .VCS(VCS),
      .BUFFER(BUFFER)
  ) u_credits (
      .clk_i,
      .rst_i      (rst),
      .sent_i     (sent),
      .credit_i   (credit),
      .credit_vc_i(credit_vc),
      .credits_o  (credits),
      .can_send_o (can_send),
      .drained_o  (drained)
  );

  flitloom_delay_line #(
      .WIDTH(2),
      .MOST_CYCLES(LATENCY)
  ) u_forwards (
      .clk_i,
      .rst_i   (rst),
      .cycles_i(16'(LATENCY)),
      .valid_i (|sent),
      .data_i  ({send_vc_i, data_i}),
      .valid_o (valid),
      .data_o  ({vc, data})
  );

  flitloom_delay_line #(
      .WIDTH(1),
      .MOST_CYCLES(LATENCY)
  ) u_backwards (
      .clk_i,
      .rst_i   (rst),
      .cycles_i(16'(LATENCY)),
      .valid_i (|popped),
      .data_i  (pop_vc_i),
      .valid_o (credit),
      .data_o  (credit_vc)
  );

  for (genvar v = 0; v < VCS; v++) begin : g_vc
    logic push, front;
    logic [FILL_BITS-1:0] fill;
    logic [COUNT_BITS-1:0] count;  // sent and not yet popped
    logic [LATENCY-1:0] sent_q, popped_q;  // in the last LATENCY cycles

    assign sent[v] = send_i && send_vc_i == 1'(v) && can_send[v];
    assign push = valid && vc == 1'(v);
    assign popped[v] = pop_i && pop_vc_i == 1'(v) && fill != '0;

    flitloom_fifo #(
        .WIDTH(1),
        .DEPTH(BUFFER)
    ) u_fifo (
        .clk_i,
        .rst_i  (rst),
        .push_i (push),
        .data_i (data),
        .pop_i  (popped[v]),
        .front_o(front),
        .fill_o (fill)
    );

    proof_order #(
        .WIDTH(1),
        .DEPTH(BUFFER),
        .FALSE_CLAIM(FALSE_CLAIM)
    ) u_order (
        .clk_i,
        .rst_i     (rst),
        .follow_i,
        .enter_i   (sent[v]),
        .entering_i(data_i),
        .leave_i   (popped[v]),
        .leaving_i (front),
        .count_o   (count)
    );

    always_ff @(posedge clk_i) begin
      sent_q   <= rst ? '0 : LATENCY'({sent_q, sent[v]});
      popped_q <= rst ? '0 : LATENCY'({popped_q, popped[v]});
    end

    always_comb begin
      if (!rst) begin
        if (push) assert (fill < FILL_BITS'(BUFFER));
        // What is not on the wires has arrived.
        if ((FALSE_CLAIM == 2 ? sent_q << 1 : sent_q) == '0) assert (COUNT_BITS'(fill) == count);
        if ((FALSE_CLAIM == 3 ? popped_q << 1 : popped_q) == '0) begin
          assert (COUNT_BITS'(credits[v*FILL_BITS+:FILL_BITS]) == COUNT_BITS'(BUFFER) - count);
          assert (can_send[v] == (count != COUNT_BITS'(BUFFER)));
          assert (drained[v] == (count == '0));
        end
      end
    end
  end
endmodule

`default_nettype wire
