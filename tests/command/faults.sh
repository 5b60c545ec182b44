#!/bin/sh
# Each allocation, read and write fails in turn. A sanitized build also finds leaks of memory.
. tests/lib.sh
make_small
gzip <small >packed.gz
sort -r small.map | gzip >unsorted.gz
awk 'BEGIN { print "0 T _stext"; for (i = 0; i < 5000; i++) printf "%x T function%d\n", i * 16, i; print "20000 T _etext" }' >large.map
mkprofile 16 8192 0-2000=1 >large
echo earlier >earlier
also_expected=77 # there was no call left to fail

# survives ARGUMENT...: each fault gives an error, leaves the file named kept alone, and no litter.
survives() {
	call=0
	while :; do
		call=$((call + 1))
		cp earlier kept
		attempt env FAIL_AT=$call faulty-readprofile "$@"
		[ "$status" = 77 ] && [ $call -gt 3 ] && pass "$*: $((call - 1)) faults" && return
		[ "$status" = 1 ] && grep -q '^readprofile: ' err && ! grep -q Sanitizer err &&
			cmp -s kept earlier && [ -z "$(find . -name '.readprofile*')" ] && continue
		fail "$*: call $call" "status $status" "$(cat err)"
		return
	done
}

survives small
survives large -b --output-file kept
survives -m unsorted.gz packed.gz small --top
survives small --since small -J
survives small --diff large --format csv
survives small --format pprof
survives small --format svg
survives -i packed.gz
survives -m small.map --lookup 1000
survives small --save kept
readprofile small --save capture
survives capture small capture
survives -m small.map capture --since capture -b --format csv
map kallsyms '1000 T _stext' '1080 T _etext' '9000 t f [m]' '9040 t g [bpf]'
survives -m kallsyms --lookup 9000

make_stacks
echo 'task 3 5 entry;send@net' | sampled other
for options in --top '--by module' '--callers lock' '--callers lock --format tree' '--format folded --task dd' \
	'--format callgrind' '--format pprof --top=1' '--save kept' '--diff run --diff other --sort inclusive' \
	'--diff other --format flame --symbol entry' '--diff other --by task'; do
	# shellcheck disable=SC2086 # they are several words
	survives run other $options
done

mkdir night
cp "$top/tests/released/sampler-2" night/20270102T120000.000Z.capture
sed 's/ 1798891200/ 1798891209/' night/20270102T120000.000Z.capture | seal >night/20270102T120009.000Z.capture
for options in '--top --waits' '--by time' '--by entry --format flame' '--time 0-9.02 --cgroup db* --save kept' \
	'--waits --format pprof' '--waits --diff night'; do
	# shellcheck disable=SC2086 # they are several words
	survives night $options
done

if needs 'faults with a vmlinux' x86_64-linux-gnu-as objdump; then
	x86_64-linux-gnu-as -o kernel.o "$top/tests/command/kernel.s"
	x86_64-linux-gnu-ld -e entry -o vmlinux kernel.o
	gzip <vmlinux >vmlinux.gz
	survives -m vmlinux.gz --vmlinux vmlinux small --annotate entry
fi
