# Needs GNU make and a C11 compiler. CC, CFLAGS, CPPFLAGS, LDFLAGS, PREFIX and DESTDIR are yours.
CFLAGS ?= -O2 -g
PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share

# "make O=DIR" keeps a whole build in DIR, beside the usual one.
O :=
OBJ := $(or $(O),build)
PROGRAM := $(if $(O),$(O)/)readprofile
LIBRARY := $(if $(O),$(O)/)libreadprofile.a

VERSION := $(shell sed -n 's/^.define RP_VERSION "\(.*\)"/\1/p' readprofile.h)
BASE_FLAGS := -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -I. -Wall -Wextra
COMPILE = $(CC) $(BASE_FLAGS) $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(CFLAGS) $(LDFLAGS)

objects = $(patsubst %.c,$(OBJ)/%.o,$(wildcard $(1)))
DISPLAYS := $(call objects,display/*.c)
COMMAND := $(call objects,readprofile.c cmd/*.c $(EXTRA_SOURCES)) $(DISPLAYS)

all: $(PROGRAM) $(LIBRARY)

$(PROGRAM): $(COMMAND) $(LIBRARY)
	$(LINK) -o $@ $^ $(LDLIBS)

$(LIBRARY): $(call objects,lib/*/*.c)
	rm -f $@
	$(AR) rcs $@ $^

$(OBJ)/%.o: %.c $(OBJ)/flags
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

# Changes when the flags do, so that everything is built again. "make install" takes what is there.
$(OBJ)/flags: export FLAGS = $(COMPILE) $(LDFLAGS) $(LDLIBS)
$(OBJ)/flags: $(if $(filter install,$(MAKECMDGOALS)),,FORCE)
	@mkdir -p $(@D)
	@printf '%s\n' "$$FLAGS" | cmp -s - $@ || printf '%s\n' "$$FLAGS" >$@

DEMO := -m System.map-samples/demo.map.gz System.map-samples/demo.profile.gz

demo: $(PROGRAM)
	./$(PROGRAM) --top=10 $(DEMO)

chart: $(PROGRAM)
	./$(PROGRAM) --top=12 --format svg --output-file docs/demo.svg $(DEMO)

$(OBJ)/readprofile.pc: readprofile.pc.in FORCE
	@mkdir -p $(@D)
	sed -e 's|@INCLUDEDIR@|$(INCLUDEDIR)|' -e 's|@LIBDIR@|$(LIBDIR)|' -e 's|@VERSION@|$(VERSION)|' $< >$@

# Calls $(1) with the mode, the source and the place of each installed file.
define each_installed
	$(call $(1),755,$(PROGRAM),$(BINDIR)/readprofile)
	$(call $(1),644,$(LIBRARY),$(LIBDIR)/libreadprofile.a)
	$(call $(1),644,$(OBJ)/readprofile.pc,$(LIBDIR)/pkgconfig/readprofile.pc)
	$(call $(1),644,readprofile.h,$(INCLUDEDIR)/readprofile.h)
	$(call $(1),644,readprofile.8,$(DATADIR)/man/man8/readprofile.8)
	$(call $(1),644,readprofile.bash,$(DATADIR)/bash-completion/completions/readprofile)
endef
install_one = install -D -m $(1) $(2) "$(DESTDIR)$(3)"
remove_one = rm -f "$(DESTDIR)$(3)"

install: all $(OBJ)/readprofile.pc
	$(call each_installed,install_one)

uninstall:
	$(call each_installed,remove_one)

SOURCES := Makefile README.md CHANGELOG.md .ci .clang-format .clang-tidy .shellcheckrc \
	$(addprefix readprofile.,c h 8 bash pc.in) cmd display docs examples lib System.map-samples tests

TARBALL := readprofile-$(VERSION).tar.gz

dist:
	tar -czf "$(TARBALL)" --sort=name --owner=0 --group=0 --numeric-owner \
		--transform 's|^|readprofile-$(VERSION)/|' $(SOURCES)

clean:
	rm -rf build readprofile libreadprofile.a readprofile-*.tar.gz

include tests/tests.mk
-include $(wildcard $(OBJ)/*.d $(OBJ)/*/*.d $(OBJ)/*/*/*.d)

.PHONY: all demo chart install uninstall dist clean FORCE
.PRECIOUS: $(OBJ)/%.o
.DELETE_ON_ERROR:
