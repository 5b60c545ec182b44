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
	clang-format-22 --dry-run -Werror $sources $headers
	echo $sources | xargs -P "$(nproc)" -n 1 sh -c 'clang-tidy-22 --quiet "$@" -- $0 2>/dev/null' "$flags"
	for compiler in gcc clang-22; do
		make -s O=build/strict-$compiler CC=$compiler CFLAGS="$(echo $strict | xargs)" all test-programs
	done
}
find .ci/run readprofile.bash tests \( -name '*.sh' -o -name '*.bash' -o -name run -o -name init -o -name in-cgroup \) -exec shellcheck -x {} +
mandoc -Tlint readprofile.[0-9]
find cmd display lib tests -name '*.[ch]' -o -name '*.sh' | sed 's|.*/||' | sort | uniq -d | complain 'two files share a name'

library=build/strict-gcc/libreadprofile.a
nm $library >build/symbols.txt
grep -q ' T rp_map_read$' build/symbols.txt
grep ' [BbCDdGgSs] ' build/symbols.txt | complain 'the library has writable globals'
grep ' [A-TV-Z] ' build/symbols.txt | grep -v ' rp_' | complain 'the library exports other names than rp_'
grep -E ' U _*(std(out|err)|v?printf|puts|putchar|perror|v?(err|warn)x?|error|_?[eE]xit|abort|assert_fail)(_chk)?$' \
	build/symbols.txt | complain 'the library prints or exits'
grep -rn 'include "\(\.\./\)*lib/' readprofile.c cmd display | complain "the command uses the library's private headers"

exported=$(nm -D --defined-only build/strict-gcc/libreadprofile.so.* | sed -n 's/.* T \([^@]*\).*/\1/p' | sort)
gcc -E -P readprofile.h | grep -o 'rp_[a-z_]*(' | tr -d '(' | sort >build/declared.txt
echo "$exported" | diff - build/declared.txt | complain "the shared library does not export just the header's functions"

# Each layer of the library may include, and call, only itself and those before it.
above='map profile load sampler report'
for layer in base map profile load sampler; do
	for higher in $above; do
		grep -rn "include \"lib/$higher/" lib/$layer | complain "lib/$layer includes lib/$higher"
	done
	above=${above#* }
done
nm -A build/strict-gcc/lib/*/*.o build/strict-gcc/cmd/*.o build/strict-gcc/display/*.o | sed 's|^build/strict-gcc/||' |
	awk '{ sub(/:.*/, "", $1) } $2 == "U" { uses[$1, $3] } $2 == "T" { home[$3] = $1 }
		END { for (use in uses) { split(use, part, SUBSEP); if (part[2] in home) print part[1], home[part[2]] } }' |
	sort -u >build/calls.txt
grep -q '^lib/report/.* lib/base/' build/calls.txt
awk -F '[/ ]' 'BEGIN { order = " base map profile load sampler report " }
	$1 == "lib" && index(order, " " $2 " ") < index(order, " " $5 " ")' build/calls.txt | complain 'a layer calls a higher one'
tsort build/calls.txt 2>&1 >/dev/null | complain 'files call each other'
echo 'lint: clean'
