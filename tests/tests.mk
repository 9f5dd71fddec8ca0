# Each tests/unit/test_*.c is a Check program of its own; the folder's other files are linked into all of them.
UNIT_NAMES := $(patsubst tests/unit/%.c,%,$(wildcard tests/unit/test_*.c))
UNIT_SUPPORT := $(patsubst %.c,$(OBJ)/%.o,$(filter-out tests/unit/test_%,$(wildcard tests/unit/*.c)))

$(BUILD)/unit/%: $(OBJ)/tests/unit/%.o $(UNIT_SUPPORT) $(OBJ)/inner.a
	@mkdir -p $(@D)
	@$(LINK) $^ $(ALL_LIBS) $(shell pkg-config --libs check 2>/dev/null) -o $@
.SECONDARY:

# `make test_score` runs one of them.
.PHONY: test test-full unit e2e $(UNIT_NAMES)
$(UNIT_NAMES): %: $(BUILD)/unit/%
	@$<
unit: $(UNIT_NAMES)

tests/node_modules: tests/package-lock.json
	cd tests && npm ci --no-audit --no-fund && touch node_modules

# The flag gives Node 18 the WebCrypto that later versions have anyway.
NODE_TEST = JINHUA_BUILD=$(abspath $(BUILD)) NODE_OPTIONS=--experimental-global-webcrypto node --test --test-reporter=spec

e2e: all tests/node_modules
	$(NODE_TEST) tests/e2e/*.test.mjs

test:
	@tools/install-packages build test
	@$(MAKE) all unit
	@$(MAKE) VARIANT=asan unit
	@$(MAKE) e2e

# The slow tests, and those that need large packages. One at a time, since each keeps the machine busy.
test-full:
	@tools/install-packages build test full
	@$(MAKE) all tests/node_modules
	@for target in $(FULL_TESTS); do $(MAKE) $$target || exit; done

FULL_TESTS += e2e-asan e2e-tsan
.PHONY: e2e-asan e2e-tsan
e2e-asan e2e-tsan: e2e-%:
	@$(MAKE) VARIANT=$* e2e
