// An A x B switching element without buffers. As a 2x2 element, its data path is straight or
// crossed. Where two flits want one output, the control unit prefers one marked as `first_i`,
// and otherwise takes turns. The loser sees no `passed_o`, and its network blocks or rejects it.
`default_nettype none

module flitloom_element #(
    parameter int A = 2,
    parameter int B = 2,
    parameter int WIDTH = 8,
    parameter int DIGIT_BITS = B > 1 ? $clog2(B) : 1
) (
    input  wire                     clk_i,
    input  wire                     rst_i,
    input  wire  [           A-1:0] valid_i,
    input  wire  [           A-1:0] first_i,   // it beats those that are not
    input  wire  [A*DIGIT_BITS-1:0] digit_i,   // the output wanted
    input  wire  [     A*WIDTH-1:0] data_i,
    output logic [           A-1:0] passed_o,  // it won here and at every later stage
    output logic [           B-1:0] valid_o,
    output logic [     B*WIDTH-1:0] data_o,
    input  wire  [           B-1:0] passed_i
);
  for (genvar o = 0; o < B; o++) begin : g_output
    logic [A-1:0] request, grant, pointer_d, pointer_q, passed;
    logic [(A > 1 ? $clog2(A) : 1)-1:0] source;

    always_comb
      for (int i = 0; i < A; i++)
        request[i] = valid_i[i] && digit_i[i*DIGIT_BITS+:DIGIT_BITS] == DIGIT_BITS'(o);

    flitloom_round_robin #(
        .WIDTH(A)
    ) u_pick (
        .request_i(|(request & first_i) ? request & first_i : request),
        .pointer_i(pointer_q),
        .grant_o  (grant),
        .pointer_o(pointer_d)
    );

    flitloom_encoder #(
        .WIDTH(A)
    ) u_source (
        .one_hot_i(grant),
        .index_o  (source)
    );

    assign valid_o[o] = |request;
    assign data_o[o*WIDTH+:WIDTH] = data_i[source*WIDTH+:WIDTH];
    if (o == 0) begin : g_first
      assign passed = passed_i[o] ? grant : '0;
    end else begin : g_later
      assign passed = g_output[o-1].passed | (passed_i[o] ? grant : '0);
    end

    // Only for a flit that gets all the way, or elements in step could starve one.
    always_ff @(posedge clk_i) begin
      if (rst_i) pointer_q <= '0;
      else if (valid_o[o] && passed_i[o]) pointer_q <= pointer_d;
    end
  end

  assign passed_o = g_output[B-1].passed;
endmodule

`default_nettype wire
