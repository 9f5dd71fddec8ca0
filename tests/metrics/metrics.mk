# Needs promtool, from Debian's prometheus.
.PHONY: test-metrics
FULL_TESTS += test-metrics
test-metrics: all
	$(NODE_TEST) tests/metrics/promtool.test.mjs
