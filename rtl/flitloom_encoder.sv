// The index of the bit that is set, or zero if none is.
`default_nettype none

module flitloom_encoder #(
    parameter int WIDTH = 4,
    parameter int INDEX_BITS = WIDTH > 1 ? $clog2(WIDTH) : 1
) (
    input  wire  [     WIDTH-1:0] one_hot_i,
    output logic [INDEX_BITS-1:0] index_o
);
  function automatic logic [WIDTH-1:0] positions_with_bit(input int place);
    for (int i = 0; i < WIDTH; i++) positions_with_bit[i] = (i >> place) % 2 == 1;
  endfunction

  for (genvar b = 0; b < INDEX_BITS; b++) begin : g_bit
    localparam logic [WIDTH-1:0] POSITIONS = positions_with_bit(b);
    assign index_o[b] = |(one_hot_i & POSITIONS);
  end
endmodule

`default_nettype wire
