# The pages in headless Chromium: the one on PATH, or the one that CHROMIUM names.
.PHONY: test-browser
FULL_TESTS += test-browser
test-browser: all tests/node_modules
	$(NODE_TEST) tests/browser/*.test.mjs
