# Included by the Makefile.

SUITES := $(patsubst tests/test_%.c,%,$(wildcard tests/test_*.c))
SUPPORT := $(call objects,$(wildcard tests/support/*.c))
FUZZ_SECONDS ?= 30
# Both builds' suites share the Verilog that either has built.
export FLITLOOM_CACHE ?= $(abspath build/cache)

.PHONY: test example suites proofs bench fuzz lint

test:
	@.ci/packages install build verilog test
	@+$(SUBMAKE) programs example suites proofs
	@+$(SUBMAKE) suites BUILD=$(BUILD)/sanitized CFLAGS='-O1 -g $(SANITIZE)'

# Built as a user would. The formula in docs/router.md gives 15*4 + 14 + 2 + 3 cycles.
example: $(BUILD)/libflitloom.a
	@$(CC) $(WARNINGS) -Icsim/include -o $(BUILD)/send harness/c/send.c $< $(LIBS)
	$(BUILD)/send | grep -x 'cycle 79: beef'

# One suite alone: make suite-timing
suites: $(addprefix suite-,$(SUITES))

suite-%: $(BUILD)/tests/test_% $(BUILD)/flitloom
	@FLITLOOM=$(abspath $(BUILD)/flitloom) $< > $<.log 2>&1; status=$$?; cat $<.log; exit $$status

$(BUILD)/tests/test_%: $(BUILD)/tests/test_%.o $(SUPPORT) $(HARNESS) $(LIBRARY)
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lcmocka $(COMMAND_LIBS)

proofs:
	@.ci/packages check test
	@tests/proofs/run

$(BUILD)/tests/bench/bench: $(BUILD)/tests/bench/bench.o
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -ljansson -lm

bench:
	@.ci/packages check build verilog
	@+$(SUBMAKE) programs $(BUILD)/tests/bench/bench
	@$(BUILD)/tests/bench/bench $(BUILD)/flitloom tests/bench/base.cfg $(BOOKSIM)

$(BUILD)/tests/fuzz/description: $(BUILD)/tests/fuzz/description.o $(LIBRARY)
	@$(CC) $(CFLAGS) -fsanitize=fuzzer -o $@ $^ $(LIBS)

# The step functions take minutes to instrument; `make test` has them under the sanitizers.
fuzz:
	@.ci/packages install build fuzz
	@+$(SUBMAKE) $(BUILD)/fuzz/tests/fuzz/description BUILD=$(BUILD)/fuzz CC=clang \
	    CFLAGS='-O1 -g $(SANITIZE) -fsanitize=fuzzer-no-link -DFUZZING' \
	    KERNEL_FLAGS='-fno-sanitize=all -fno-sanitize-coverage=trace-cmp -Wno-pass-failed'
	@mkdir -p $(BUILD)/fuzz/corpus
	$(BUILD)/fuzz/tests/fuzz/description -seed=1 -max_total_time=$(FUZZ_SECONDS) -max_len=2048 \
	    -timeout=30 -verbosity=0 -print_final_stats=1 -artifact_prefix=$(BUILD)/fuzz/ \
	    $(BUILD)/fuzz/corpus topologies tests/fuzz/seeds

lint:
	@.ci/packages install build verilog test lint
	@LANGUAGE='$(LANGUAGE)' AVX2='$(AVX2)' .ci/lint
