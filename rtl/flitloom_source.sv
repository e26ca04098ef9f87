// An endpoint's way into the fabric: one packet at a time, each on the next VC with room. The
// user's header and data go straight to the link; this decides when, and on which VC.
`default_nettype none

module flitloom_source #(
    parameter int VCS = 2,
    parameter int BUFFER = 4,
    parameter int WAIT_FOR_TAIL_CREDIT = 0,
    parameter int VC_BITS = VCS > 1 ? $clog2(VCS) : 1
) (
    input  wire                clk_i,
    input  wire                rst_i,
    // The user's side; a flit passes when valid and ready
    input  wire                valid_i,
    input  wire                tail_i,
    output logic               ready_o,
    // The link's side
    output logic               valid_o,
    output logic [VC_BITS-1:0] vc_o,
    output logic               head_o,
    input  wire                credit_i,
    input  wire  [VC_BITS-1:0] credit_vc_i
);
  logic [VCS*$clog2(BUFFER+1)-1:0] unused_credits;
  logic [VCS-1:0] can_send, drained, next_vc, vc, vc_q, pointer_d, pointer_q;
  logic sending_q;

  flitloom_credits #(
      .VCS(VCS),
      .BUFFER(BUFFER)
  ) u_credits (
      .clk_i,
      .rst_i,
      .sent_i(valid_o ? vc : '0),
      .credit_i,
      .credit_vc_i,
      .credits_o(unused_credits),
      .can_send_o(can_send),
      .drained_o(drained)
  );

  flitloom_round_robin #(
      .WIDTH(VCS)
  ) u_pick (
      .request_i(WAIT_FOR_TAIL_CREDIT != 0 ? drained : can_send),
      .pointer_i(pointer_q),
      .grant_o  (next_vc),
      .pointer_o(pointer_d)
  );

  flitloom_encoder #(
      .WIDTH(VCS)
  ) u_vc (
      .one_hot_i(vc),
      .index_o  (vc_o)
  );

  assign vc = sending_q ? vc_q : next_vc;
  assign ready_o = |(vc & can_send);
  assign valid_o = valid_i && ready_o;
  assign head_o = !sending_q;

  always_ff @(posedge clk_i) begin
    vc_q <= vc;
    if (rst_i) begin
      sending_q <= 1'b0;
      pointer_q <= '0;
    end else if (valid_o) begin
      sending_q <= !tail_i;
      if (head_o) pointer_q <= pointer_d;
    end
  end
endmodule

`default_nettype wire
