# `make install` and `make uninstall`, with PREFIX and DESTDIR. Neither replaces nor removes settings or a store.
BINDIR ?= $(PREFIX)/bin
DATADIR ?= $(PREFIX)/share
IS_SYSTEM_WIDE = $(filter /usr /usr/local,$(PREFIX))
SYSCONFDIR ?= $(if $(IS_SYSTEM_WIDE),,$(PREFIX))/etc

UNITS := $(wildcard systemd/*.service systemd/*.socket systemd/*.timer)
# The manual, and every file that it links to.
DOCUMENTS := $(wildcard *.md */*.md tools/*/*.md daemon/web/*.png daemon/jinhua.h schema/*.json systemd/*.conf \
	tools/examples/*.mjs tools/examples/*.c) $(UNITS)

INSTALLED_UNITS = $(DESTDIR)$(PREFIX)/lib/systemd/system
INSTALLED_USERS = $(DESTDIR)$(PREFIX)/lib/sysusers.d/jinhua.conf
INSTALLED_FOLDERS = $(DESTDIR)$(PREFIX)/lib/tmpfiles.d/jinhua.conf
INSTALLED_SETTINGS = $(DESTDIR)$(SYSCONFDIR)/jinhua/jinhuad.conf
INSTALLED_MANUAL = $(DESTDIR)$(DATADIR)/man
INSTALLED_COMPLETIONS = $(DESTDIR)$(DATADIR)/bash-completion/completions
INSTALLED_DOCUMENTS = $(DESTDIR)$(DATADIR)/doc/jinhua

.PHONY: install uninstall
install: all manual install-library
	install -D -m 755 -t '$(DESTDIR)$(BINDIR)' $(BUILD)/jinhua $(BUILD)/jinhuad
	install -D -m 644 -t '$(INSTALLED_MANUAL)/man1' $(BUILD)/manual/*.1
	install -D -m 644 -t '$(INSTALLED_MANUAL)/man8' $(BUILD)/manual/*.8
	install -D -m 644 $(BUILD)/manual/jinhua.bash '$(INSTALLED_COMPLETIONS)/jinhua'
	ln -sf jinhua '$(INSTALLED_COMPLETIONS)/jinhuad'
	install -D -m 644 -t '$(INSTALLED_UNITS)' $(UNITS)
	install -D -m 644 systemd/jinhua.sysusers '$(INSTALLED_USERS)'
	install -D -m 644 systemd/jinhua.tmpfiles '$(INSTALLED_FOLDERS)'
	sed -i 's|/usr/bin/jinhuad|$(BINDIR)/jinhuad|; s|/etc/jinhua|$(SYSCONFDIR)/jinhua|' \
		'$(INSTALLED_UNITS)'/jinhuad.service '$(INSTALLED_UNITS)'/jinhuad-backup.service '$(INSTALLED_FOLDERS)'
	test -e '$(INSTALLED_SETTINGS)' || install -D -m 644 systemd/jinhuad.conf '$(INSTALLED_SETTINGS)'
	@for file in $(DOCUMENTS); do install -D -m 644 $$file '$(INSTALLED_DOCUMENTS)'/$$file || exit; done
	$(if $(DESTDIR),,$(if $(IS_SYSTEM_WIDE),-/sbin/ldconfig))

uninstall:
	rm -f '$(DESTDIR)$(BINDIR)/jinhua' '$(DESTDIR)$(BINDIR)/jinhuad' '$(INSTALLED_USERS)' '$(INSTALLED_FOLDERS)'
	rm -f '$(INSTALLED_MANUAL)'/man1/jinhua.1 '$(INSTALLED_MANUAL)'/man1/jinhua-*.1
	rm -f '$(INSTALLED_MANUAL)'/man8/jinhuad.8 '$(INSTALLED_MANUAL)'/man8/jinhuad-*.8
	rm -f '$(INSTALLED_COMPLETIONS)/jinhua' '$(INSTALLED_COMPLETIONS)/jinhuad'
	rm -f $(addprefix '$(INSTALLED_UNITS)'/,$(notdir $(UNITS)))
	rm -f '$(DESTDIR)$(INCLUDEDIR)/jinhua.h' '$(DESTDIR)$(LIBDIR)'/libjinhua.* '$(DESTDIR)$(LIBDIR)/pkgconfig/jinhua.pc'
	rm -rf '$(INSTALLED_DOCUMENTS)'

# `make deb` needs no root. It leaves build/jinhua_VERSION_ARCHITECTURE.deb.
.PHONY: deb
deb:
	@tools/install-packages build deb
	@rm -rf $(BUILD)/deb
	@umask 022 && $(MAKE) -s install DESTDIR=$(BUILD)/deb/debian/jinhua PREFIX=/usr \
		LIBDIR=/usr/lib/$$(dpkg-architecture -qDEB_HOST_MULTIARCH)
	@systemd/debian/build $(BUILD)/deb $(VERSION) $(SOVERSION)
