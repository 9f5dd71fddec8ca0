# The pages in headless Chromium: the one on PATH, or the one that CHROMIUM names.
.PHONY: test-browser test-webkit
FULL_TESTS += test-browser test-webkit
test-browser: all tests/node_modules
	$(NODE_TEST) tests/browser/*.test.mjs

# Those written against driver.mjs, again in WebKit. Its windows share a display and its keyboard, so one at a time.
test-webkit: all tests/node_modules
	for file in $$(grep -l '"./driver.mjs"' tests/browser/*.test.mjs); do \
		ENGINE=webkit xvfb-run -a -s '-screen 0 2560x1600x24' env $(NODE_TEST) $$file || exit; done
