# Each tests/fuzz/fuzz_NAME.c is a harness. `make fuzz` runs them in turn under libFuzzer, and `make fuzz-NAME` one.
# An input that breaks one lands in found/, which `make unit` replays with the seeds, under any compiler.
FUZZ_SECONDS ?= 300
FUZZ_NAMES := $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_SHARED := $(patsubst %,$(OBJ)/tests/%.o,fuzz/shared fuzz/sample_ledger fuzz/replay unit/support) $(OBJ)/inner.a
FUZZ_LIBS = $(FUZZ_LINK_$*) $(ALL_LIBS) $(shell pkg-config --libs check 2>/dev/null)
FUZZ_LINK_game := -Wl,--wrap=signer_sign,--wrap=signature_is_valid
FUZZ_LINK_host := $(FUZZ_LINK_game),--wrap=random_bytes
$(foreach name,game host,$(BUILD)/unit/fuzz_$(name) $(BUILD)/fuzzers/$(name)): $(OBJ)/tests/fuzz/quick_signatures.o

# These two play games, so quick inputs get more turns. The game's harness reads at most 97 bytes.
fuzz-host: FUZZ_OPTIONS := -entropic_scale_per_exec_time=1
fuzz-game: FUZZ_OPTIONS := -entropic_scale_per_exec_time=1 -max_len=97

# Tracing comparisons lets libFuzzer guess numbers in an input, but takes half the time of a replay. These files read
# no such numbers. They are still sanitized, and their coverage still counts.
FUZZ_UNTRACED := daemon/rules/% daemon/verify/% daemon/render/% daemon/words/% daemon/simulate/% tests/% \
	$(patsubst %,daemon/%,base/buffer base/hex base/memory base/text base/wording json/writer record/chain \
	record/shuffle record/writer)
$(FUZZ_UNTRACED:%=$(OBJ)/%.o): SANITIZE_fuzz += -fno-sanitize-coverage=trace-cmp

.PHONY: fuzz fuzz-smoke $(addprefix fuzz-,$(FUZZ_NAMES)) $(addprefix fuzz_,$(FUZZ_NAMES))

$(BUILD)/unit/fuzz_%: $(OBJ)/tests/fuzz/fuzz_%.o $(OBJ)/tests/unit/main.o $(FUZZ_SHARED)
	@mkdir -p $(@D)
	@$(LINK) $^ $(FUZZ_LIBS) -o $@

$(addprefix fuzz_,$(FUZZ_NAMES)): %: $(BUILD)/unit/%
	@$<
unit: $(addprefix fuzz_,$(FUZZ_NAMES))

$(BUILD)/fuzzers/%: $(OBJ)/tests/fuzz/fuzz_%.o $(OBJ)/tests/fuzz/libfuzzer.o $(FUZZ_SHARED)
	@mkdir -p $(@D)
	@$(LINK) -fsanitize=fuzzer $^ $(FUZZ_LIBS) -o $@

fuzz:
	@tools/install-packages build fuzz
	@for name in $(FUZZ_NAMES); do $(MAKE) fuzz-$$name || exit; done

$(addprefix fuzz-,$(FUZZ_NAMES)): fuzz-%:
	@$(MAKE) VARIANT=fuzz CC=clang build/fuzz/unit/fuzz_$* build/fuzz/fuzzers/$*
	@mkdir -p build/fuzz/corpus/$*
	@JINHUA_CORPUS=build/fuzz/corpus/$* CK_VERBOSITY=minimal build/fuzz/unit/fuzz_$*
	build/fuzz/fuzzers/$* -max_total_time=$(FUZZ_SECONDS) -timeout=20 -len_control=20 -malloc_limit_mb=256 -verbosity=0 \
		$(FUZZ_OPTIONS) -print_funcs=0 -print_final_stats=1 -artifact_prefix=tests/fuzz/found/$*- build/fuzz/corpus/$*

FULL_TESTS += fuzz-smoke
fuzz-smoke:
	@$(MAKE) fuzz FUZZ_SECONDS=3
