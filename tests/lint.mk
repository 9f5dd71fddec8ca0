# `make lint` checks every file; `make lint FILES='daemon/store/*.c'` only those C files. `make format` lays them out.
FILES ?= $(shell find daemon tools tests -name node_modules -prune -o -name '*.[ch]' -print)
TIDY_TARGETS = $(addprefix tidy/,$(filter %.c,$(wildcard $(FILES))))

.PHONY: lint lint-c lint-js format
lint: lint-c lint-js

lint-c:
	@clang-format --dry-run --Werror $(FILES)
	@$(MAKE) -k $(TIDY_TARGETS)

tidy/%:
	@clang-tidy --quiet $* -- $(SOURCE_FLAGS) $(WARNINGS) -DJINHUA_DEBUG -fno-caret-diagnostics

lint-js: tests/node_modules
	tests/node_modules/.bin/eslint --config .ci/eslint.config.mjs --max-warnings 0 .
	tests/node_modules/.bin/tsc --checkJs --project .ci/tsconfig.json
	node tests/compat/check.mjs daemon/web/*/*.js daemon/web/*/*.css tools/js/*.js

format:
	@clang-format -i $(FILES)
