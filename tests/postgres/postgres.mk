# The store's and the daemon's tests on PostgreSQL, and what only PostgreSQL does. Needs Debian's postgresql.
POSTGRES_UNITS := $(addprefix $(BUILD)/unit/,test_store test_store_check test_store_damage \
	test_store_folder test_store_removal test_store_search)
WITH_POSTGRES := node tests/postgres/with-server.mjs

.PHONY: test-postgres
test-postgres: all $(POSTGRES_UNITS) tests/node_modules
	$(WITH_POSTGRES) sh -ec 'for unit in $(POSTGRES_UNITS); do $$unit; done'
	$(WITH_POSTGRES) env $(NODE_TEST) tests/e2e/*.test.mjs
	$(NODE_TEST) tests/postgres/*.test.mjs

FULL_TESTS += test-postgres
