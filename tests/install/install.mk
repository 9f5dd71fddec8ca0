# The demo, the installed product and its package. They build a fresh clone, and touch no folder of the system.
.PHONY: test-install
FULL_TESTS += test-install
test-install: all manual
	$(NODE_TEST) tests/install/*.test.mjs
