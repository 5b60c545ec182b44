#!/bin/sh
# Seeds and runs each libFuzzer target: fuzz.sh BUILD LIBFUZZER-OPTION...
set -eu
build=$1
shift
corpus=$build/corpus
mkdir -p "$corpus/text" "$corpus/elf" "$corpus/profile" "$corpus/capture" "$corpus/records"

cp System.map-samples/*.map "$corpus/text"
for target in x86_64-linux-gnu arm-linux-gnueabihf s390x-linux-gnu; do
	$target-as -o "$build/kernel.o" tests/command/kernel.s
	$target-ld -N --no-warn-rwx-segments -e entry -o "$corpus/elf/$target" "$build/kernel.o"
done
"$build/tests/tools/mkprofile" -l 16 8 0=3 3=9 7=4 >"$corpus/profile/little"
"$build/tests/tools/mkprofile" -b 0 32 0-9=1 >"$corpus/profile/zero"
for capture in tests/released/buffer-1 tests/released/sampler-?; do
	sed '$d' "$capture" >"$corpus/capture/${capture##*/}"
done
"$build/tests/tools/mkrecords" >"$corpus/records/each"

for reader in ${READERS:-text elf profile capture records}; do
	if "$build/tests/fuzz/fuzz-$reader" -seed=1 -max_len=8192 -timeout=10 -artifact_prefix="$build/" \
		"$@" "$corpus/$reader" >"$build/$reader.log" 2>&1; then
		echo "$reader: $(tail -n 1 "$build/$reader.log")"
	else
		tail -n 60 "$build/$reader.log"
		exit 1
	fi
done
