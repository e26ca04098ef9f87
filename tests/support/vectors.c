#include "vectors.h"

#include <inttypes.h>

enum { MOST_PORTS = 32 };

struct port_widths {
    uint32_t count;
    uint32_t bits[MOST_PORTS];
};

struct vectors {
    FILE *file;
    struct port_widths inputs, outputs;
    uint64_t cycles;
    char title[256];
};

static struct port_widths widths_of(const struct vector_port *ports)
{
    struct port_widths widths = {0};
    for (const struct vector_port *port = ports; port->name; port++) {
        assert_in_range(widths.count, 0, MOST_PORTS - 1);
        widths.bits[widths.count++] = port->bits;
    }
    return widths;
}

static void write_instance(FILE *file, const struct vector_module *module)
{
    for (const struct vector_port *port = module->inputs; port->name; port++)
        fprintf(file, "  reg [%u:0] %s = 0;\n", port->bits - 1, port->name);
    for (const struct vector_port *port = module->outputs; port->name; port++)
        fprintf(file, "  wire [%1$u:0] %2$s;\n  reg [%1$u:0] %2$s_expected, %2$s_ignored;\n",
                port->bits - 1, port->name);
    fprintf(file, "  %s ", module->name);
    if (module->parameters && *module->parameters)
        fprintf(file, "#(%s) ", module->parameters);
    fputs("u_tested (.clk_i, .rst_i", file);
    for (const struct vector_port *port = module->inputs; port->name; port++)
        fprintf(file, ", .%s", port->name);
    for (const struct vector_port *port = module->outputs; port->name; port++)
        fprintf(file, ", .%s", port->name);
    fputs(");\n", file);
}

/* The comparison is `!==`, so that an unknown output is a difference too. */
static void write_cycle(FILE *file, const struct vector_module *module)
{
    for (const struct vector_port *port = module->inputs; port->name; port++)
        fprintf(file, "      fields = $fscanf(file, \"%%h\", %s);\n", port->name);
    for (const struct vector_port *port = module->outputs; port->name; port++)
        fprintf(file, "      fields = $fscanf(file, \"%%h %%h\", %1$s_expected, %1$s_ignored);\n",
                port->name);
    fputs("      #1;\n", file);
    for (const struct vector_port *port = module->outputs; port->name; port++)
        fprintf(file,
                "      if ((%1$s | %1$s_ignored) !== (%1$s_expected | %1$s_ignored)) begin\n"
                "        $display(\"cycle %%0d: %1$s is %%h, not %%h\", cycle, %1$s, "
                "%1$s_expected);\n"
                "        $finish;\n"
                "      end\n",
                port->name);
}

static void write_bench(const struct vector_module *module)
{
    FILE *file = fopen(scratch_path("bench.sv"), "w");
    assert_non_null(file);
    fputs("module bench;\n"
          "  reg clk_i = 0, rst_i = 1;\n"
          "  integer file, fields, cycle;\n",
          file);
    write_instance(file, module);
    fprintf(file,
            "  initial begin\n"
            "    file = $fopen(\"%s\", \"r\");\n"
            "    #1 clk_i = 1;\n"
            "    #1 clk_i = 0;\n"
            "    for (cycle = 0; $fscanf(file, \"%%h\", rst_i) == 1; cycle = cycle + 1) begin\n",
            scratch_path("vectors"));
    write_cycle(file, module);
    fputs("      #1 clk_i = 1;\n"
          "      #1 clk_i = 0;\n"
          "    end\n"
          "    $display(\"%0d cycles agree\", cycle);\n"
          "  end\n"
          "endmodule\n",
          file);
    assert_int_equal(fclose(file), 0);
}

struct vectors *vectors_open(const struct vector_module *module)
{
    write_bench(module);
    struct vectors *vectors = test_malloc(sizeof *vectors);
    *vectors = (struct vectors){.file = fopen(scratch_path("vectors"), "w"),
                                .inputs = widths_of(module->inputs),
                                .outputs = widths_of(module->outputs)};
    assert_non_null(vectors->file);
    snprintf(vectors->title, sizeof vectors->title, "%s #(%s)", module->name,
             module->parameters ?: "");
    return vectors;
}

/* Writes the port at word `first` of `values`; without values, each word is `fill`. */
static void write_value(FILE *file, uint32_t bits, const uint64_t *values, size_t first,
                        uint64_t fill)
{
    size_t word = (bits - 1) / 64;
    uint64_t top_mask = UINT64_MAX >> -bits % 64;
    /* Icarus would drop such bits, and a wrong expectation with them. */
    if (values && values[first + word] & ~top_mask)
        fail_msg("a value does not fit its port of %u bits", bits);
    fprintf(file, " %" PRIx64, values ? values[first + word] : fill & top_mask);
    while (word--)
        fprintf(file, "%016" PRIx64, values ? values[first + word] : fill);
}

void vectors_add(struct vectors *vectors, bool reset, const uint64_t *inputs,
                 const uint64_t *outputs, const uint64_t *ignored)
{
    fputc(reset ? '1' : '0', vectors->file);
    for (size_t port = 0, first = 0; port < vectors->inputs.count; port++) {
        uint32_t bits = vectors->inputs.bits[port];
        write_value(vectors->file, bits, inputs, first, 0);
        first += (bits + 63) / 64;
    }
    for (size_t port = 0, first = 0; port < vectors->outputs.count; port++) {
        uint32_t bits = vectors->outputs.bits[port];
        write_value(vectors->file, bits, outputs, first, 0);
        write_value(vectors->file, bits, outputs ? ignored : NULL, first, outputs ? 0 : UINT64_MAX);
        first += (bits + 63) / 64;
    }
    fputc('\n', vectors->file);
    vectors->cycles++;
}

/* Returns whether the command succeeded, and the start of what it printed. */
static bool run_tool(const char *command, const char **output)
{
    const char *log = scratch_path("bench.log");
    int status = system(text("%s >%s 2>&1", command, log));
    char *whole = read_text(log);
    /* Icarus's notes of what it simulates inefficiently must not crowd out a warning. */
    *output = text("%.1500s", status ? whole : strstr(whole, "warning") ?: whole);
    free(whole);
    return status == 0;
}

const char *vectors_difference(struct vectors *vectors)
{
    assert_int_equal(fclose(vectors->file), 0);
    const char *title = text("%s", vectors->title);
    uint64_t cycles = vectors->cycles;
    test_free(vectors);
    if (!cycles)
        return text("%s: no vectors", title);

    /* A wrong width, an unknown parameter and a forgotten input are only warnings. */
    const char *program = scratch_path("bench.vvp");
    const char *output = NULL;
    if (!run_tool(text("iverilog -g2012 -Wportbind -y rtl -Y .sv -o %s %s", program,
                       scratch_path("bench.sv")),
                  &output) ||
        strstr(output, "warning"))
        return text("%s: %s", title, output);

    /* Icarus exits 0 after a failed assertion, so nothing but the closing line may appear. */
    if (!run_tool(text("vvp -n %s", program), &output) ||
        strcmp(output, text("%" PRIu64 " cycles agree\n", cycles)) != 0)
        return text("%s: %s", title, output);
    return NULL;
}

void vectors_check(struct vectors *vectors)
{
    const char *difference = vectors_difference(vectors);
    if (difference)
        fail_msg("%s", difference);
}
