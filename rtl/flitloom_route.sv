// The output port and class of VCs for a head. Class number CLASSES stands for any VC.
//
// An address is DIGITS digits, each in a bit field of its own; the lowest is the endpoint's port
// on its switch. A switch's position is the address of its port 0, with its level in a tree or
// among stages from bit 27. The units work in 32 bits, which synthesis trims to the widths in use.
`default_nettype none

module flitloom_route #(
    // 0 mesh, 1 torus, 2 fat-tree, 3 stages, 4 flattened butterfly, 5 dragonfly, 6 table
    parameter int POLICY = 0,
    parameter int IN_PORT = 0,
    parameter int DIGITS = 3,
    parameter logic [32*DIGITS-1:0] SIZES = {32'd4, 32'd4, 32'd1},
    parameter int CHOICE_DIGIT_BITS = 0,
    parameter int CLASSES = 1,
    parameter int ROUTES = 1,
    parameter int PORT_BITS = 3,
    parameter int CLASS_BITS = $clog2(CLASSES + 1)
) (
    input  wire  [          31:0] position_i,
    input  wire  [ 16*ROUTES-1:0] routes_i,
    input  wire  [          31:0] address_i,
    input  wire  [          31:0] choice_i,    // the packet's random choices, as digits
    input  wire                   in_class_i,  // it arrives on a VC of class 1
    output logic [ PORT_BITS-1:0] port_o,
    output logic [CLASS_BITS-1:0] class_o
);
  // The lowest bit of each digit, and then the width of the address.
  function automatic logic [32*DIGITS+31:0] digit_shifts(input logic [32*DIGITS-1:0] sizes);
    digit_shifts = '0;
    for (int d = 0; d < DIGITS; d++)
      digit_shifts[32*d+32+:32] = digit_shifts[32*d+:32] + $clog2(sizes[32*d+:32]);
  endfunction

  localparam logic [32*DIGITS+31:0] SHIFTS = digit_shifts(SIZES);

  logic [31:0] port, vc_class;
  logic unused;

  assign port_o  = port[PORT_BITS-1:0];
  assign class_o = vc_class[CLASS_BITS-1:0];
  assign unused  = ^{port, vc_class, choice_i, in_class_i, position_i, SHIFTS, CHOICE_DIGIT_BITS};

  if (POLICY <= 1) begin : g_grid
    flitloom_route_grid #(
        .WRAPS  (POLICY == 1),
        .IN_PORT(IN_PORT),
        .DIGITS (DIGITS),
        .SIZES  (SIZES),
        .SHIFTS (SHIFTS)
    ) u_unit (
        .port_o (port),
        .class_o(vc_class),
        .*
    );
  end else if (POLICY == 2) begin : g_tree
    assign vc_class = '0;
    flitloom_route_tree #(
        .K(SIZES[31:0])
    ) u_unit (
        .port_o(port),
        .*
    );
  end else if (POLICY == 3) begin : g_stages
    assign vc_class = '0;
    flitloom_route_stages #(
        .DIGITS(DIGITS),
        .SHIFTS(SHIFTS),
        .CHOICE_DIGIT_BITS(CHOICE_DIGIT_BITS)
    ) u_unit (
        .level_i(position_i[31:27]),
        .port_o (port),
        .*
    );
  end else if (POLICY == 4) begin : g_flatfly
    assign vc_class = '0;
    flitloom_route_flatfly #(
        .DIGITS(DIGITS),
        .SIZES (SIZES),
        .SHIFTS(SHIFTS)
    ) u_unit (
        .port_o(port),
        .*
    );
  end else if (POLICY == 5) begin : g_dragonfly
    flitloom_route_dragonfly #(
        .IN_PORT(IN_PORT),
        .ENDPOINTS(SIZES[31:0]),
        .ROUTERS(SIZES[63:32]),
        .GROUPS(SIZES[32*DIGITS-1-:32])
    ) u_unit (
        .port_o (port),
        .class_o(vc_class),
        .*
    );
  end else begin : g_table
    flitloom_route_table #(
        .ROUTES(ROUTES),
        .LOCAL_BITS(SHIFTS[63:32]),
        .CLASSES(CLASSES)
    ) u_unit (
        .port_o (port),
        .class_o(vc_class),
        .*
    );
  end

  if (POLICY != 6) begin : g_no_table
    logic unused_routes;
    assign unused_routes = ^routes_i;
  end
endmodule

`default_nettype wire
