// The free slots in each VC buffer at the far end of a link.
`default_nettype none

module flitloom_credits #(
    parameter int VCS = 2,
    parameter int BUFFER = 4,
    parameter int VC_BITS = VCS > 1 ? $clog2(VCS) : 1,
    parameter int FILL_BITS = $clog2(BUFFER + 1)
) (
    input  wire                      clk_i,
    input  wire                      rst_i,
    input  wire  [          VCS-1:0] sent_i,       // the VC on which a flit leaves
    input  wire                      credit_i,
    input  wire  [      VC_BITS-1:0] credit_vc_i,
    output logic [VCS*FILL_BITS-1:0] credits_o,
    output logic [          VCS-1:0] can_send_o,
    output logic [          VCS-1:0] drained_o     // every credit is back
);
  for (genvar v = 0; v < VCS; v++) begin : g_vc
    logic [FILL_BITS-1:0] credits_q;
    logic returned;

    assign returned = credit_i && credit_vc_i == VC_BITS'(v);
    assign credits_o[v*FILL_BITS+:FILL_BITS] = credits_q;
    assign can_send_o[v] = credits_q != '0;
    assign drained_o[v] = credits_q == FILL_BITS'(BUFFER);

    always_ff @(posedge clk_i) begin
      if (rst_i) credits_q <= FILL_BITS'(BUFFER);
      else if (returned != sent_i[v]) credits_q <= returned ? credits_q + 1'b1 : credits_q - 1'b1;
    end
  end
endmodule

`default_nettype wire
