# `make bench` takes every figure in one run; `make bench PARTS='verify daemon'` takes some.
BENCH_PROGRAMS := $(patsubst tests/bench/%.c,$(BUILD)/bench/%,$(wildcard tests/bench/*.c))

$(BUILD)/bench/%: $(OBJ)/tests/bench/%.o $(OBJ)/inner.a
	@mkdir -p $(@D)
	@$(LINK) $(LTO) $^ $(ALL_LIBS) -o $@

.PHONY: bench bench-programs
bench-programs: $(BENCH_PROGRAMS)
bench:
	@tools/install-packages build bench
	@$(MAKE) all bench-programs tests/node_modules
	JINHUA_BUILD=$(abspath $(BUILD)) node tests/bench/run.mjs $(PARTS)
