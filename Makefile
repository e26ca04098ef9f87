# make          builds build/flitloom and build/libflitloom.a, and installs nothing
# make demo     checks MVS-1000 and a fat-tree against their Verilog
# make test     runs the tests, plain and under the sanitizers, and the proofs
# make lint     runs the formatters and linters
# make bench    times the model; BOOKSIM=path adds the ratio to BookSim 2
# make fuzz     fuzzes the readers for FUZZ_SECONDS

BUILD ?= build
CFLAGS ?= -O2 -g
OBJCOPY ?= objcopy
JOBS := $(shell getconf _NPROCESSORS_ONLN)
SUBMAKE = $(MAKE) --no-print-directory $(if $(findstring -j,$(MAKEFLAGS)),,-j$(JOBS))

# Without contraction, floating point gives the same bits on every CPU.
LANGUAGE := -std=gnu11 -D_GNU_SOURCE -Icsim -Icsim/include -Iharness -ffp-contract=off
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Werror
AVX2 := -mavx2 -mbmi -mbmi2 -mpopcnt
SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all

LIBRARY_SOURCES := $(filter-out csim/cli/%,$(wildcard csim/*/*.c))
ifeq ($(findstring x86_64,$(shell $(CC) -dumpmachine)),)
LIBRARY_SOURCES := $(filter-out %_avx2.c,$(LIBRARY_SOURCES))
endif
objects = $(patsubst %.c,$(BUILD)/%.o,$(1))
LIBRARY := $(call objects,$(LIBRARY_SOURCES)) $(BUILD)/embedded/shipped_fabrics.o
HARNESS := $(call objects,$(wildcard harness/lockstep/*.c)) \
           $(BUILD)/embedded/rtl_sources.o $(BUILD)/embedded/wrapper_sources.o
LIBS := -lyaml -lm
COMMAND_LIBS := -ljansson -ldl $(LIBS)

.PHONY: all programs demo clean
.DELETE_ON_ERROR:
.SECONDARY:

all:
	@.ci/packages check build
	@+$(SUBMAKE) programs

programs: $(BUILD)/flitloom $(BUILD)/libflitloom.a
	@:

$(BUILD)/flitloom: $(call objects,$(wildcard csim/cli/*.c)) $(HARNESS) $(LIBRARY)
	@echo "LD $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(COMMAND_LIBS)

# One object whose only global symbols are the public ones, so that none clashes with a host's.
$(BUILD)/libflitloom.a: $(LIBRARY)
	@echo "AR $@"
	@$(CC) -r -nostdlib -o $(BUILD)/flitloom.o $^
	@$(OBJCOPY) --wildcard --keep-global-symbol='flitloom_*' $(BUILD)/flitloom.o
	@$(AR) rcs $@ $(BUILD)/flitloom.o

COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(FILE_FLAGS) -MMD -MP -c -o $@ $<
$(BUILD)/csim/engine/kernel_%.o: FILE_FLAGS = $(KERNEL_FLAGS) $(if $(filter %_avx2.o,$@),$(AVX2))

$(BUILD)/%.o: %.c
	@echo "CC $<"
	@mkdir -p $(@D)
	@$(COMPILE)

# Built in, so that the program runs from any folder. A folder's own date covers removed files.
$(BUILD)/embedded/shipped_fabrics.c: $(sort $(wildcard topologies/*.yaml)) topologies/.
$(BUILD)/embedded/rtl_sources.c: $(sort $(wildcard rtl/*.sv)) rtl/.
$(BUILD)/embedded/wrapper_sources.c: $(addprefix harness/lockstep/,lockstep_node.sv node.cpp node.h)
$(BUILD)/embedded/%.c: csim/base/embed.sh
	@mkdir -p $(@D)
	@sh $< $* $(filter-out $< %/.,$^) > $@

$(BUILD)/embedded/%.o: $(BUILD)/embedded/%.c
	@$(COMPILE)

demo:
	@.ci/packages install build verilog
	@+$(SUBMAKE) programs
	$(BUILD)/flitloom check mvs1000-128 run.warmup=200 run.cycles=2000
	$(BUILD)/flitloom check fattree run.warmup=100 run.cycles=400 --wave waves/fattree.vcd
	@echo "The fat-tree's links, from both models, are in waves/fattree.vcd."

clean:
	rm -rf $(BUILD)

include tests/tests.mk
-include $(wildcard $(BUILD)/*/*.d $(BUILD)/*/*/*.d)
