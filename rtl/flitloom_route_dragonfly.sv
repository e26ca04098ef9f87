// Minimal routes on a dragonfly. The digits are endpoint, router and group; the ports are
// endpoints, local links and global links. flitloom_route explains the ports.
`default_nettype none

module flitloom_route_dragonfly #(
    parameter int IN_PORT = 0,
    parameter int ENDPOINTS = 2,  // of a router
    parameter int ROUTERS = 4,  // of a group
    parameter int GROUPS = 9
) (
    input  wire  [31:0] position_i,
    input  wire  [31:0] address_i,
    input  wire         in_class_i,
    output logic [31:0] port_o,
    output logic [31:0] class_o
);
  localparam int GLOBALS = (GROUPS - 1) / ROUTERS;
  localparam int ROUTER_SHIFT = $clog2(ENDPOINTS);
  localparam int GROUP_SHIFT = ROUTER_SHIFT + $clog2(ROUTERS);

  logic [31:0] group, to_group, router, to_router, global_link;

  always_comb begin
    group = position_i >> GROUP_SHIFT;
    to_group = address_i >> GROUP_SHIFT;
    router = position_i % (1 << GROUP_SHIFT) >> ROUTER_SHIFT;
    global_link = to_group - 32'(to_group > group);
    if (to_group == group) to_router = address_i % (1 << GROUP_SHIFT) >> ROUTER_SHIFT;
    else to_router = global_link / GLOBALS;

    if (to_router != router) port_o = ENDPOINTS + to_router - 32'(to_router > router);
    else if (to_group != group) port_o = ENDPOINTS + ROUTERS - 1 + global_link % GLOBALS;
    else port_o = address_i % (1 << ROUTER_SHIFT);

    // Class 1 from the global link on.
    class_o = 32'((to_router == router && to_group != group) || (IN_PORT >= ENDPOINTS && in_class_i));
  end
endmodule

`default_nettype wire
