.PHONY: test-crashes
test-crashes: all
	$(NODE_TEST) tests/crashes/*.test.mjs

FULL_TESTS += test-crashes
