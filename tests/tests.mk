# The tests, benchmarks and linters; included by the Makefile. docs/development.md describes them.

programs = $(patsubst %.c,$(OBJ)/%,$(wildcard $(1)))
UNIT_TESTS := $(call programs,tests/unit/test-*.c)
FUZZERS := $(call programs,tests/fuzz/fuzz-*.c)
TOOLS := $(call programs,tests/tools/*.c tests/released/*.c examples/*.c)
GUEST_TOOLS := $(call programs,tests/guest/*.c)
HARNESS := $(OBJ)/tests/unit/harness.o $(OBJ)/tests/unit/rings.o $(OBJ)/tests/unit/rig.o $(DISPLAYS) $(LIBRARY)

# Debian 12's cross GCCs are too old for C23, so Clang builds for the other architectures.
CLANG := clang-22
CROSS_arm64 := $(CLANG) --target=aarch64-linux-gnu
CROSS_armhf := $(CLANG) --target=arm-linux-gnueabihf
CROSS_s390x := $(CLANG) --target=s390x-linux-gnu
FOREIGN_GUESTS := build/guest-arm64 build/guest-armhf build/guest-s390x

SUBMAKE = $(MAKE) --no-print-directory
SANITIZE := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all
FUZZ_OPTIONS ?= -max_total_time=600
TEST_ENVIRONMENT = BUILD="$(abspath $(OBJ))" PATH="$(abspath $(OBJ))/bin:$$PATH" \
	$(foreach folder,CAPTURES MAPS VMLINUX,$(folder)="$(abspath $($(folder)))")

$(UNIT_TESTS): %: %.o $(HARNESS)
	$(LINK) -o $@ $^ $(LDLIBS)

$(FUZZERS): %: %.o $(OBJ)/tests/fuzz/fuzz.o $(HARNESS)
	$(LINK) -fsanitize=fuzzer -o $@ $^ $(LDLIBS)

$(OBJ)/tests/tools/mkrecords: $(OBJ)/tests/unit/rings.o
$(TOOLS) $(GUEST_TOOLS): %: %.o $(LIBRARY)
	$(LINK) -o $@ $(filter %.o,$^) $(LIBRARY) $(LDLIBS)

# The command again, with every call that can fail made to do so on request.
$(OBJ)/faulty/readprofile: FORCE
	@+$(SUBMAKE) O=$(@D) CPPFLAGS='$(CPPFLAGS) -include tests/faults/faults.h' \
		EXTRA_SOURCES=tests/faults/faults.c $@

# And with a fake for a sampler, which keeps the library's own from being linked.
FAKE := $(OBJ)/tests/fake/readprofile
$(FAKE): $(COMMAND) $(OBJ)/tests/fake/fake-sampler.o $(LIBRARY)
	$(LINK) -o $@ $^ $(LDLIBS)

# Each takes a name and a program; the first also what to run it with.
link_program = printf '\#!/bin/sh\nexec %s "%s" "$$@"\n' '$(3)' '$(abspath $(2))' >$@/$(1) && chmod +x $@/$(1)
link_product = $(call link_program,$(1),$(or $(STUB),$(2)),/bin/sh "$(CURDIR)/tests/witness.sh" $(RUN))

# What the shell tests find on their PATH. RUN is an emulator, for a cross build.
$(OBJ)/bin: $(PROGRAM) $(TOOLS) FORCE
	@mkdir -p $@
	@$(foreach tool,$(TOOLS),$(call link_program,$(notdir $(tool)),$(tool),$(RUN));)
	@$(call link_product,readprofile,$(PROGRAM))
	@$(call link_product,faulty-readprofile,$(OBJ)/faulty/readprofile)
	@$(call link_product,fake-readprofile,$(FAKE))
	@$(call link_product,program-1.0,$(OBJ)/tests/released/program-1.0)
	@$(call link_product,program-2.0,$(OBJ)/tests/released/program-2.0)
	@$(call link_product,own-calls,$(OBJ)/examples/own-calls)
	@$(call link_product,hottest,$(OBJ)/examples/hottest)

test-programs: $(PROGRAM) $(FAKE) $(UNIT_TESTS) $(TOOLS)
guest-programs: $(PROGRAM) $(TOOLS) $(GUEST_TOOLS)
fuzz-programs: $(FUZZERS) $(TOOLS)

check: test-programs $(OBJ)/bin $(OBJ)/faulty/readprofile
	@$(TEST_ENVIRONMENT) RUN='$(RUN)' CC='$(CC)' O='$(O)' \
		sh tests/run.sh $(wildcard tests/command/*.sh) $(UNIT_TESTS)

# The tests must be able to fail: with a product that only exits with 99, none may pass.
check-stub:
	@mkdir -p build/stub
	@printf '#!/bin/sh\nexit 99\n' >build/stub/exit-99 && chmod +x build/stub/exit-99
	@+$(SUBMAKE) O=build/stub STUB=build/stub/exit-99 UNIT_TESTS= V=1 check >build/stub/log 2>&1 || true
	@! grep -a '^ok ' build/stub/log
	@grep -a '^0 passed, [1-9][0-9]* failed$$' build/stub/log >build/stub/count
	@echo "Against a stub, none of $$(cut -d' ' -f3 build/stub/count) command tests passes"

check-sanitized:
	@+$(SUBMAKE) O=build/sanitized CFLAGS='$(SANITIZE)' check

check-musl:
	@+$(SUBMAKE) O=build/musl CC=musl-gcc REALGCC=gcc check

check-armhf:
	@+$(SUBMAKE) O=build/armhf CC='$(CROSS_armhf)' LDFLAGS=-static \
		RUN="$$(command -v qemu-arm)" check

check-s390x:
	@+$(SUBMAKE) O=build/s390x CC='$(CROSS_s390x)' LDFLAGS=-static \
		RUN="$$(command -v qemu-s390x)" check

# The two static builds of docs/packaging.md, as they are written there.
RECIPE = $$(grep '^make O=build/$(1) ' docs/packaging.md)

check-board:
	@+eval "$(call RECIPE,board) -s"
	@qemu-arm build/board/readprofile --top=1 $(DEMO) | grep ^Tasks:

check-size:
	@+eval "$(call RECIPE,small) -s"
	@wc -c build/small/readprofile | awk '{ print } $$1 > 350000 { exit 1 }'

build/guest: FORCE
	@+$(SUBMAKE) O=$@ LDFLAGS=-static guest-programs

$(FOREIGN_GUESTS): build/guest-%: FORCE
	@+$(SUBMAKE) O=$@ CC='$(CROSS_$*)' LDFLAGS=-static guest-programs

check-kernel: build/guest $(FOREIGN_GUESTS) $(OBJ)/bin
	@$(TEST_ENVIRONMENT) sh tests/run.sh tests/guest/check.sh

record-demo: build/guest
	sh tests/guest/boot.sh 6.12 tests/guest/record.sh >build/demo.capture
	gzip -9n <build/demo.capture >$(DEMO)
	sh tests/guest/boot.sh 6.12 tests/guest/record-waits.sh >build/waits.capture
	gzip -9n <build/waits.capture >$(WAITS_DEMO)

fuzz:
	@+$(SUBMAKE) O=build/fuzz CC=$(CLANG) CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link' fuzz-programs
	@sh tests/fuzz/fuzz.sh build/fuzz $(FUZZ_OPTIONS)

BENCH_ENVIRONMENT = $(TEST_ENVIRONMENT) READPROFILE="$(abspath $(PROGRAM))" \
	PLAIN_READ="$(abspath $(OBJ))/tests/tools/plain-read"
PERF_HEADING := '\n| Beside perf | readprofile | Peer | Times as much |\n|---|---|---|---|\n'

# One after the other, even under -j.
bench:
	@+for part in classic stacks perf kernel; do $(SUBMAKE) bench-$$part || exit; done

bench-classic: $(OBJ)/bin
	@$(BENCH_ENVIRONMENT) sh tests/bench/util-linux.sh $(PARTS)

bench-stacks: $(OBJ)/bin
	@$(BENCH_ENVIRONMENT) sh tests/bench/reports.sh

bench-perf: $(OBJ)/bin $(GUEST_TOOLS)
	@printf $(PERF_HEADING)
	@$(BENCH_ENVIRONMENT) PATH="$(abspath $(OBJ))/tests/guest:$(abspath $(OBJ))/tests/tools:$$PATH" \
		sh tests/bench/perf.sh

bench-kernel: build/guest
	@printf $(PERF_HEADING)
	@BORROW='perf offcputime' sh tests/guest/boot.sh 6.12 tests/bench/perf.sh

lint:
	@+sh tests/lint.sh '$(BASE_FLAGS)'

.PHONY: test-programs guest-programs fuzz-programs check check-stub check-sanitized check-musl check-armhf \
	check-s390x check-board check-size check-kernel record-demo fuzz bench bench-classic bench-stacks bench-perf bench-kernel lint
