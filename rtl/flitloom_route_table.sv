// A port and a class for each destination switch: bits 8:0 and 15:9 of its entry.
// flitloom_route explains the ports.
`default_nettype none

module flitloom_route_table #(
    parameter int ROUTES = 4,
    parameter int LOCAL_BITS = 0,
    parameter int CLASSES = 1
) (
    input  wire  [         31:0] position_i,
    input  wire  [16*ROUTES-1:0] routes_i,
    input  wire  [         31:0] address_i,
    output logic [         31:0] port_o,
    output logic [         31:0] class_o
);
  logic [15:0] entry;
  logic home;

  assign entry = routes_i[16*(address_i>>LOCAL_BITS)+:16];
  assign home = (address_i ^ position_i) >> LOCAL_BITS == 0;
  assign port_o = home ? address_i % (1 << LOCAL_BITS) : 32'(entry[8:0]);
  assign class_o = home ? CLASSES : 32'(entry[15:9]);
endmodule

`default_nettype wire
