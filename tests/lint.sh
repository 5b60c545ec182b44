#!/bin/sh
# Formatting, static analysis, strict warnings, and the library's promises.
set -eu
flags=$1
sources=$(find readprofile.c cmd display examples lib tests -name '*.c')
headers=$(find readprofile.h cmd display lib tests -name '*.h')
strict='-O2 -Werror -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
	-Wcast-qual -Wwrite-strings -Wformat=2 -Wundef -Wvla -Wdeclaration-after-statement'

# complain WHAT: fails if there is anything on standard input.
complain() {
	! grep . >build/lint.txt || { echo "$1:" && cat build/lint.txt && exit 1; }
}

# shellcheck disable=SC2086,SC2016 # the lists are meant to be split, and sh -c expands its own
{
	clang-format --dry-run -Werror $sources $headers
	echo $sources | xargs -P "$(nproc)" -n 1 sh -c 'clang-tidy --quiet "$@" -- $0 2>/dev/null' "$flags"
	for compiler in gcc clang; do
		make -s O=build/strict-$compiler CC=$compiler CFLAGS="$(echo $strict | xargs)" all test-programs
	done
}
find .ci/run readprofile.bash tests \( -name '*.sh' -o -name '*.bash' -o -name run -o -name init \) -exec shellcheck -x {} +
mandoc -Tlint readprofile.8

library=build/strict-gcc/libreadprofile.a
nm $library >build/symbols.txt
grep -q ' T rp_map_read$' build/symbols.txt
grep ' [BbCDdGgSs] ' build/symbols.txt | complain 'the library has writable globals'
grep ' [A-TV-Z] ' build/symbols.txt | grep -v ' rp_' | complain 'the library exports other names than rp_'
grep -E ' U _*(std(out|err)|v?printf|puts|putchar|perror|v?(err|warn)x?|error|_?[eE]xit|abort|assert_fail)(_chk)?$' \
	build/symbols.txt | complain 'the library prints or exits'
grep -rn 'include "\(\.\./\)*lib/' readprofile.c cmd display | complain "the command uses the library's private headers"
echo 'lint: clean'
