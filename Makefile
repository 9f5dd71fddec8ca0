# make          builds the daemon, the tool and the library into build/; installs nothing
# make demo     installs missing packages, builds, and plays the whole job through on loopback
# make test     installs missing packages, builds, and runs the tests
# The *.mk files beside their subjects add the other targets; tests/README.md and systemd/README.md describe them.

VERSION := 0.2.0
SOVERSION := 0

# VARIANT=asan, tsan or fuzz builds the same files under a sanitizer, into a folder of that name.
VARIANT ?=
BUILD := build$(VARIANT:%=/%)
OBJ := $(BUILD)/obj

ifeq ($(filter -j%,$(MAKEFLAGS))$(filter-out 0,$(MAKELEVEL)),)
MAKEFLAGS += -j$(shell nproc)
endif
MAKEFLAGS += --no-print-directory --no-builtin-rules

CFLAGS ?= -O2 -g
# Optimising across files makes verifying a tenth faster. The objects also hold plain code, so tests link quickly.
LTO ?= $(if $(VARIANT)$(findstring clang,$(shell $(CC) --version 2>/dev/null)),,-flto=auto -ffat-lto-objects)
LTO := $(LTO)
HARDENING := -fstack-protector-strong -fstack-clash-protection $(if $(VARIANT),,-U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2)
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wformat-security \
	-Wno-missing-field-initializers $(if $(CI),-Werror)
SANITIZE_asan := -O1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer -DJINHUA_DEBUG
SANITIZE_tsan := -O1 -fsanitize=thread
SANITIZE_fuzz := $(SANITIZE_asan) -fsanitize=fuzzer-no-link
SOURCE_FLAGS = -std=c11 -D_GNU_SOURCE -DOPENSSL_API_COMPAT=10101 -DJINHUA_VERSION='"$(VERSION)"' \
	-DOBJECT_FOLDER='"$(OBJ)"' -Idaemon -Itools/jinhua -isystem $(POSTGRES_HEADERS) $(CPPFLAGS)
POSTGRES_HEADERS := $(or $(shell pkg-config --variable=includedir libpq 2>/dev/null),/usr/include/postgresql)
COMPILE = $(CC) $(SOURCE_FLAGS) $(WARNINGS) $(HARDENING) -fPIC -fvisibility=hidden -pthread $(CFLAGS) $(LTO) \
	$(SANITIZE_$(VARIANT))
LINK = $(CC) -pthread $(CFLAGS) $(SANITIZE_$(VARIANT)) -Wl,-z,relro,-z,now,-z,noexecstack,--as-needed $(LDFLAGS) -fno-lto

LIBRARY_LIBS := -lyajl -lzstd -lisal -lcrypto -lsodium
SHARED_LIBS := -lxlsxwriter -larchive -lcsv -licui18n -licuuc -lglib-2.0 $(LIBRARY_LIBS) -lm
TOOL_LIBS := -lcurl $(SHARED_LIBS)
DAEMON_LIBS := -lqrencode -lz -lsqlite3 -lpq -levent_openssl -levent_extra -levent_core -lssl $(SHARED_LIBS)
ALL_LIBS = $(DAEMON_LIBS) $(TOOL_LIBS)

objects = $(patsubst %.c,$(OBJ)/%.o,$(sort $(foreach folder,$1,$(wildcard $(folder)/*.c $(folder)/*/*.c))))
LIBRARY_OBJECTS := $(call objects,$(addprefix daemon/,rules base json record verify words render live library))
SHARED_OBJECTS := $(call objects,$(addprefix daemon/,audit simulate ledger standings sheets certificate web cli))
DAEMON_OBJECTS := $(call objects,$(addprefix daemon/,store server admin))
TOOL_OBJECTS := $(call objects,tools/jinhua)

.PHONY: all clean
all: $(BUILD)/jinhuad $(BUILD)/jinhua $(BUILD)/libjinhua.a $(BUILD)/libjinhua.so

$(OBJ)/%.o: %.c Makefile
	@mkdir -p $(@D)
	@echo "  CC  $<"
	@$(COMPILE) -MMD -MP -c $< -o $@

# A folder of .po files becomes one catalogue, which base/embed.h builds into the programs.
.SECONDEXPANSION:
$(OBJ)/%.mo: $$(wildcard %/*.po) %
	@mkdir -p $(@D)
	@msgcat --use-first $(filter %.po,$^) | msgfmt --check-format --no-hash -o $@ -
catalogues = $(OBJ)/$1/zh-Hans.mo $(OBJ)/$1/zh-Hant.mo

$(OBJ)/daemon/words/language.o: $(call catalogues,daemon/words)
$(filter $(OBJ)/daemon/certificate/v%/words.o,$(SHARED_OBJECTS)): $(OBJ)/%/words.o: $(call catalogues,%)
$(OBJ)/daemon/sheets/timezone.o tidy/daemon/sheets/timezone.c: \
	SOURCE_FLAGS += $(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I glib-2.0))
$(OBJ)/daemon/web/assets.o: $(wildcard daemon/web/*/*)

# Everything but the two main()s, with its inner names, for the programs and the tests.
$(OBJ)/inner.a: $(LIBRARY_OBJECTS) $(SHARED_OBJECTS) $(DAEMON_OBJECTS) $(filter-out %/main.o,$(TOOL_OBJECTS))
	@rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/jinhuad: $(OBJ)/daemon/main.o $(OBJ)/inner.a
	@echo "  LD  $@"
	@$(LINK) $(LTO) $^ $(DAEMON_LIBS) -o $@

$(BUILD)/jinhua: $(OBJ)/tools/jinhua/main.o $(OBJ)/inner.a
	@echo "  LD  $@"
	@$(LINK) $(LTO) $^ $(TOOL_LIBS) -o $@

# One object whose inner names are local, so that they cannot clash with a game server's own.
$(BUILD)/libjinhua.a: $(LIBRARY_OBJECTS)
	@echo "  AR  $@"
	@$(LD) -r $^ -o $(OBJ)/libjinhua.o && objcopy --localize-hidden -R '.gnu.*lto_*' $(OBJ)/libjinhua.o
	@rm -f $@ && $(AR) rcs $@ $(OBJ)/libjinhua.o

$(BUILD)/libjinhua.so: $(LIBRARY_OBJECTS)
	@echo "  LD  $@"
	@$(LINK) $(LTO) -shared -Wl,-soname,libjinhua.so.$(SOVERSION),--gc-sections $^ $(LIBRARY_LIBS) -o $@
	@ln -sf libjinhua.so $@.$(SOVERSION)

clean:
	rm -rf build

include $(sort $(wildcard tests/*.mk tests/*/*.mk tools/*.mk tools/*/*.mk systemd/*.mk))
-include $(shell find $(OBJ) -name '*.d' 2>/dev/null)
