// The credits of an output port, which of its VCs are taken, and the stages after the switch.
`default_nettype none

module flitloom_output_unit #(
    parameter int VCS = 2,
    parameter int BUFFER = 4,
    parameter int FLIT_BITS = 8,  // bit 0 marks the tail
    parameter int SWITCH_DELAY = 2,
    parameter int CREDIT_DELAY = 0,
    parameter int WAIT_FOR_TAIL_CREDIT = 0,
    parameter int VC_BITS = VCS > 1 ? $clog2(VCS) : 1,
    parameter int FILL_BITS = $clog2(BUFFER + 1)
) (
    input  wire                      clk_i,
    input  wire                      rst_i,
    // The allocators' side
    output logic [          VCS-1:0] free_o,
    input  wire  [          VCS-1:0] granted_i,
    output logic [VCS*FILL_BITS-1:0] credits_o,
    output logic [          VCS-1:0] can_send_o,
    input  wire                      valid_i,
    input  wire  [      VC_BITS-1:0] vc_i,
    input  wire  [    FLIT_BITS-1:0] flit_i,
    // The link's side
    output logic                     valid_o,
    output logic [      VC_BITS-1:0] vc_o,
    output logic [    FLIT_BITS-1:0] flit_o,
    input  wire                      credit_i,
    input  wire  [      VC_BITS-1:0] credit_vc_i
);
  logic [VCS-1:0] taken_q, sent, drained;
  logic credit;
  logic [VC_BITS-1:0] credit_vc;

  assign sent   = VCS'(valid_i) << vc_i;
  assign free_o = WAIT_FOR_TAIL_CREDIT != 0 ? ~taken_q & drained : ~taken_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) taken_q <= '0;
    else taken_q <= (flit_i[0] ? taken_q & ~sent : taken_q) | granted_i;
  end

  flitloom_delay_line #(
      .WIDTH(VC_BITS),
      .MOST_CYCLES(CREDIT_DELAY)
  ) u_credit_stages (
      .clk_i,
      .rst_i,
      .cycles_i(16'(CREDIT_DELAY)),
      .valid_i (credit_i),
      .data_i  (credit_vc_i),
      .valid_o (credit),
      .data_o  (credit_vc)
  );

  flitloom_credits #(
      .VCS(VCS),
      .BUFFER(BUFFER)
  ) u_credits (
      .clk_i,
      .rst_i,
      .sent_i(sent),
      .credit_i(credit),
      .credit_vc_i(credit_vc),
      .credits_o,
      .can_send_o,
      .drained_o(drained)
  );

  flitloom_delay_line #(
      .WIDTH(VC_BITS + FLIT_BITS),
      .MOST_CYCLES(SWITCH_DELAY - 1)
  ) u_switch_stages (
      .clk_i,
      .rst_i,
      .cycles_i(16'(SWITCH_DELAY - 1)),
      .valid_i,
      .data_i  ({vc_i, flit_i}),
      .valid_o,
      .data_o  ({vc_o, flit_o})
  );
endmodule

`default_nettype wire
