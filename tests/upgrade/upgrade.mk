# What the first release stored, opened by programs built from a changed copy of the source.
.PHONY: test-upgrade
test-upgrade: all
	$(NODE_TEST) tests/upgrade/*.test.mjs
	node tests/postgres/with-server.mjs env $(NODE_TEST) tests/upgrade/store.test.mjs

FULL_TESTS += test-upgrade
