# Go's own transparency-log code as an independent checker. Needs Debian's golang-go and golang-golang-x-mod-dev.
.PHONY: test-sumdb
FULL_TESTS += test-sumdb

$(BUILD)/sumdb-check: tests/sumdb/check.go
	@mkdir -p $(@D)
	GO111MODULE=off GOFLAGS= GOPATH=/usr/share/gocode GOCACHE=$(abspath $(OBJ))/go go build -o $@ $<

test-sumdb: all $(BUILD)/sumdb-check
	$(NODE_TEST) tests/sumdb/sumdb.test.mjs
