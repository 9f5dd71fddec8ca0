# What the first release stored, opened by programs built from a changed copy of the source.
.PHONY: test-upgrade
test-upgrade: all
	$(NODE_TEST) tests/upgrade/*.test.mjs

FULL_TESTS += test-upgrade
