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
COMMAND := $(call objects,readprofile.c cmd/*.c) $(DISPLAYS)

all: $(PROGRAM) $(LIBRARY)

$(PROGRAM): $(COMMAND) $(LIBRARY)
	$(LINK) -o $@ $^ $(LDLIBS)

$(LIBRARY): $(call objects,lib/*.c)
	rm -f $@
	$(AR) rcs $@ $^

$(OBJ)/%.o: %.c $(OBJ)/flags
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

# Changes when the flags do, so that everything is then built again.
$(OBJ)/flags: export FLAGS = $(COMPILE) $(LDFLAGS) $(LDLIBS)
$(OBJ)/flags: FORCE
	@mkdir -p $(@D)
	@printf '%s\n' "$$FLAGS" | cmp -s - $@ || printf '%s\n' "$$FLAGS" >$@

clean:
	rm -rf build readprofile libreadprofile.a readprofile-*.tar.gz

-include $(wildcard $(OBJ)/*.d $(OBJ)/*/*.d $(OBJ)/*/*/*.d)

.PHONY: all clean FORCE
.PRECIOUS: $(OBJ)/%.o
.DELETE_ON_ERROR:
