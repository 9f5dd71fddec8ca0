# The library and the JavaScript seat as an integrator gets them: installed outside the checkout. Needs Chromium.
.PHONY: test-integrator
FULL_TESTS += test-integrator
test-integrator: all tests/node_modules
	$(NODE_TEST) tests/integrator/*.test.mjs
