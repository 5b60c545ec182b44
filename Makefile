# Needs GNU make, and GCC 16 or Clang 22. CC, CFLAGS, CPPFLAGS, LDFLAGS, PREFIX and DESTDIR are yours.
CFLAGS ?= -O2 -g
PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share

# What the command, its manual and its completion are installed as. It is not taken from the
# environment, where it often means something else.
NAME := readprofile

# "make O=DIR" keeps a whole build in DIR, beside the usual one.
O :=
OBJ := $(or $(O),build)
PROGRAM := $(if $(O),$(O)/)readprofile
LIBRARY := $(if $(O),$(O)/)libreadprofile.a

VERSION := $(shell sed -n 's/^.define RP_VERSION "\(.*\)"/\1/p' readprofile.h)
SONAME := libreadprofile.so.2
SHARED := $(OBJ)/libreadprofile.so.$(VERSION)
BASE_FLAGS := -std=c23 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -D_TIME_BITS=64 -I. -Wall -Wextra
COMPILE = $(CC) $(BASE_FLAGS) $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(CFLAGS) $(LDFLAGS)

objects = $(patsubst %.c,$(OBJ)/%.o,$(wildcard $(1)))
DISPLAYS := $(call objects,display/*.c)
COMMAND := $(call objects,readprofile.c cmd/*.c $(EXTRA_SOURCES)) $(DISPLAYS)

LIBRARY_OBJECTS := $(call objects,lib/*/*.c)

all: $(PROGRAM) $(LIBRARY) $(SHARED)

$(PROGRAM): $(COMMAND) $(LIBRARY)
	$(LINK) -o $@ $^ $(LDLIBS)

$(LIBRARY): $(LIBRARY_OBJECTS)
	rm -f $@
	$(AR) rcs $@ $^

# The objects serve the shared library too, and an archive that goes into a plugin.
LIBRARY_FLAGS := -fPIC -fvisibility=hidden -fno-semantic-interposition
$(LIBRARY_OBJECTS): private BASE_FLAGS += $(LIBRARY_FLAGS)

# LDFLAGS=-static is meant for the command.
$(SHARED): $(LIBRARY_OBJECTS) libreadprofile.sym
	$(filter-out -static -static-pie,$(LINK)) -shared -Wl,-soname,$(SONAME) \
		-Wl,--version-script=libreadprofile.sym -o $@ $(LIBRARY_OBJECTS) $(LDLIBS)

$(OBJ)/%.o: %.c $(OBJ)/flags
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

# Changes when the flags do, so that everything is built again. "make install" takes what is there.
$(OBJ)/flags: export FLAGS = $(COMPILE) $(LIBRARY_FLAGS) $(LDFLAGS) $(LDLIBS)
$(OBJ)/flags: $(if $(filter install,$(MAKECMDGOALS)),,FORCE)
	@mkdir -p $(@D)
	@printf '%s\n' "$$FLAGS" | cmp -s - $@ || printf '%s\n' "$$FLAGS" >$@

DEMO := System.map-samples/demo.capture.gz
WAITS_DEMO := System.map-samples/waits.capture.gz

demo: $(PROGRAM)
	./$(PROGRAM) --top=10 $(DEMO)
	./$(PROGRAM) --waits --top=5 $(WAITS_DEMO)
	./$(PROGRAM) --format flame --output-file $(OBJ)/demo.svg $(DEMO)
	@echo 'The flame graph is $(OBJ)/demo.svg: open it in a browser.'

chart: demo
	cp $(OBJ)/demo.svg docs

$(OBJ)/completion: readprofile.bash FORCE
	@mkdir -p $(@D)
	sed 's/_readprofile/_$(NAME)/; $$s/readprofile$$/$(NAME)/' $< >$@

$(OBJ)/readprofile.pc: readprofile.pc.in FORCE
	@mkdir -p $(@D)
	sed -e 's|@INCLUDEDIR@|$(INCLUDEDIR)|' -e 's|@LIBDIR@|$(LIBDIR)|' -e 's|@VERSION@|$(VERSION)|' $< >$@

# Calls $(1) with the mode, the source and the place of each installed file.
define each_installed
	$(call $(1),755,$(PROGRAM),$(BINDIR)/$(NAME))
	$(call $(1),644,$(LIBRARY),$(LIBDIR)/libreadprofile.a)
	$(call $(1),755,$(SHARED),$(LIBDIR)/$(notdir $(SHARED)))
	$(call $(1),644,$(OBJ)/readprofile.pc,$(LIBDIR)/pkgconfig/readprofile.pc)
	$(call $(1),644,readprofile.h,$(INCLUDEDIR)/readprofile.h)
	$(call $(1),644,readprofile.5,$(DATADIR)/man/man5/readprofile.5)
	$(call $(1),644,readprofile.8,$(DATADIR)/man/man8/$(NAME).8)
	$(call $(1),644,$(OBJ)/completion,$(DATADIR)/bash-completion/completions/$(NAME))
endef
install_one = install -D -m $(1) $(2) "$(DESTDIR)$(3)"
remove_one = rm -f "$(DESTDIR)$(3)"

install: all $(OBJ)/readprofile.pc $(OBJ)/completion
	$(call each_installed,install_one)
	ln -sf $(notdir $(SHARED)) "$(DESTDIR)$(LIBDIR)/$(SONAME)"
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/libreadprofile.so"

uninstall:
	$(call each_installed,remove_one)
	rm -f "$(DESTDIR)$(LIBDIR)/$(SONAME)" "$(DESTDIR)$(LIBDIR)/libreadprofile.so"

SOURCES := Makefile README.md CHANGELOG.md .ci .clang-format .clang-tidy .shellcheckrc libreadprofile.sym \
	$(addprefix readprofile.,c h 5 8 bash pc.in) cmd display docs examples lib System.map-samples tests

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
