// An endpoint's way out of the fabric: it buffers each VC, and hands over one flit a cycle, round
// robin. Packets on different VCs interleave.
`default_nettype none

module flitloom_sink #(
    parameter int VCS = 2,
    parameter int BUFFER = 4,
    parameter int FLIT_BITS = 8,
    parameter int VC_BITS = VCS > 1 ? $clog2(VCS) : 1
) (
    input  wire                  clk_i,
    input  wire                  rst_i,
    // The link's side
    input  wire                  valid_i,
    input  wire  [  VC_BITS-1:0] vc_i,
    input  wire  [FLIT_BITS-1:0] flit_i,
    output logic                 credit_o,  // for VC vc_o
    // The user's side; a flit passes when valid and ready
    output logic                 valid_o,
    output logic [  VC_BITS-1:0] vc_o,
    output logic [FLIT_BITS-1:0] flit_o,
    input  wire                  ready_i
);
  wire [FLIT_BITS-1:0] fronts[VCS];
  logic [VCS-1:0] holding, picked, pointer_d, pointer_q;

  for (genvar v = 0; v < VCS; v++) begin : g_vc
    logic [$clog2(BUFFER+1)-1:0] fill;

    flitloom_fifo #(
        .WIDTH(FLIT_BITS),
        .DEPTH(BUFFER)
    ) u_fifo (
        .clk_i,
        .rst_i,
        .push_i (valid_i && vc_i == VC_BITS'(v)),
        .data_i (flit_i),
        .pop_i  (picked[v] && ready_i),
        .front_o(fronts[v]),
        .fill_o (fill)
    );

    assign holding[v] = fill != '0;
  end

  flitloom_round_robin #(
      .WIDTH(VCS)
  ) u_pick (
      .request_i(holding),
      .pointer_i(pointer_q),
      .grant_o  (picked),
      .pointer_o(pointer_d)
  );

  flitloom_encoder #(
      .WIDTH(VCS)
  ) u_vc (
      .one_hot_i(picked),
      .index_o  (vc_o)
  );

  assign valid_o  = |holding;
  assign flit_o   = fronts[vc_o];
  assign credit_o = valid_o && ready_i;

  always_ff @(posedge clk_i) begin
    if (rst_i) pointer_q <= '0;
    else if (credit_o) pointer_q <= pointer_d;
  end
endmodule

`default_nettype wire
