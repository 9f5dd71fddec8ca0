PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include

.PHONY: install-library example example-c

install-library: $(BUILD)/libjinhua.a $(BUILD)/libjinhua.so
	install -D -m 644 daemon/jinhua.h '$(DESTDIR)$(INCLUDEDIR)/jinhua.h'
	install -D -m 644 $(BUILD)/libjinhua.a '$(DESTDIR)$(LIBDIR)/libjinhua.a'
	install -m 644 $(BUILD)/libjinhua.so '$(DESTDIR)$(LIBDIR)/libjinhua.so.$(VERSION)'
	ln -sf libjinhua.so.$(VERSION) '$(DESTDIR)$(LIBDIR)/libjinhua.so.$(SOVERSION)'
	ln -sf libjinhua.so.$(SOVERSION) '$(DESTDIR)$(LIBDIR)/libjinhua.so'
	install -D -m 644 tools/examples/jinhua.pc.in '$(DESTDIR)$(LIBDIR)/pkgconfig/jinhua.pc'
	sed -i -e 's|@PREFIX@|$(PREFIX)|; s|@LIBDIR@|$(LIBDIR)|; s|@INCLUDEDIR@|$(INCLUDEDIR)|' \
		-e 's|@VERSION@|$(VERSION)|; s|@LIBS@|$(LIBRARY_LIBS)|' '$(DESTDIR)$(LIBDIR)/pkgconfig/jinhua.pc'

example:
	@tools/install-packages build example
	@$(MAKE) all
	@NODE_OPTIONS='--experimental-global-webcrypto --no-warnings' node tools/examples/run.mjs $(BUILD)

# Builds the C example as an integrator would: against an installed library, through pkg-config.
EXAMPLE_PREFIX = $(abspath $(BUILD))/example
example-c: $(BUILD)/libjinhua.a $(BUILD)/libjinhua.so
	@$(MAKE) -s install-library DESTDIR= PREFIX='$(EXAMPLE_PREFIX)' LIBDIR='$(EXAMPLE_PREFIX)/lib' \
		INCLUDEDIR='$(EXAMPLE_PREFIX)/include'
	$(CC) $(SANITIZE_$(VARIANT)) tools/examples/table.c -o $(EXAMPLE_PREFIX)/table \
		$$(PKG_CONFIG_PATH=$(EXAMPLE_PREFIX)/lib/pkgconfig pkg-config --cflags --libs jinhua)
	LD_LIBRARY_PATH=$(EXAMPLE_PREFIX)/lib $(EXAMPLE_PREFIX)/table
