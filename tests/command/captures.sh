#!/bin/sh
# Real kernels' files that are too large to ship. CAPTURES is a folder of folders, each with
# profile.gz, expected.txt, expected-b.txt and a map; MAPS is a folder of *.map.gz.
. tests/lib.sh

make_demo
same "the demo's workload tops its report" chacha_permute "$(readprofile demo --top=1 --format classic | awk 'NR == 1 { print $2 }')"

check_capture() {
	capture=${1##*/}
	file=$(map_of "$1")
	readprofile -m "$file" "$1/profile.gz" >report 2>err
	holds "$capture" cmp report "$1/expected.txt"
	readprofile -b -m "$file" "$1/profile.gz" >report 2>err
	holds "$capture with -b" cmp report "$1/expected-b.txt"
	readprofile -m "$file" "$1/profile.gz" --save saved
	prints "$capture from its capture" "$(cat "$1/expected.txt")" saved
	prints "$capture from its capture, with -b and the map" "$(cat "$1/expected-b.txt")" -b -m "$file" saved
	holds "$capture saves in under 100 KB" test "$(wc -c <saved)" -lt 100000
	[ -f "${file%/*}/kallsyms.gz" ] || return 0
	prints "$capture with kallsyms" "$(cat "$1/expected.txt")" -m "${file%/*}/kallsyms.gz" "$1/profile.gz"
}

# With one tick in every bin, a tick is lost if any bin but the last goes to no symbol.
check_map() {
	gzip -dc <"$1" | awk '$3 == "_stext" || $3 == "_etext" { print $1 }' | sort >bounds
	size=$((0x$(tail -n 1 bounds) - 0x$(head -n 1 bounds)))
	for step in 4 256; do
		mkprofile $step $((size / step)) 0-$size=1 >even
		same "${1##*/} loses no tick at step $step" "*unknown*=1 total=$((size / step - 1))" \
			"$(readprofile -m "$1" even 2>err | tail -n 2 | rows)"
	done
}

if [ -d "$MAPS" ]; then
	for file in "$MAPS"/*.map.gz; do
		check_map "$file"
	done
else
	echo 'skip maps of other kernels: MAPS names no folder'
fi

if [ ! -d "$CAPTURES" ]; then
	echo 'skip captures of other kernels: CAPTURES names no folder'
	exit
fi
for folder in "$CAPTURES"/*; do
	check_capture "$folder"
done

fine=$CAPTURES/amd64-6.12-p2 module=$CAPTURES/amd64-6.1-p4-module
set -- -m "$fine/System.map.gz"
gives 'the interval between two snapshots' 'chacha_permute=2021 *unknown*=0 total=4006' \
	"$@" "$fine/profile.1.gz" --since "$fine/profile.0.gz" --top=1 --format classic
refuses 'swapped' 'not an earlier snapshot' "$@" "$fine/profile.0.gz" --since "$fine/profile.1.gz"
readprofile "$@" "$fine/profile.gz" --diff "$fine/profile.gz" -J >self
same 'a capture against itself' '0 true' "$(grep -c 'significant": true' self) $(grep -q 'significant": false' self && echo true)"
matches 'one kernel against another' \
	"$(readprofile "$@" "$fine/profile.gz" --diff "$module/profile.gz" --diff-map "$module/System.map.gz" --format csv --top=2 2>err)" \
	'*[*]unknown[*],1983,0,*,true*chacha_permute,577,2021,*,true,*'
refuses "another kernel's map" 'does not fit' "$@" "$module/profile.gz"
gzip -dc <"$fine/System.map.gz" | sed '/ chacha_permute$/s/^ffff/fff/' >damaged.map
refuses 'a map that has lost a digit' '__pfx_chacha_permute would have ticks' -m damaged.map "$fine/profile.gz"
other=$CAPTURES/../cases/amd64-6.12-other-build.map.gz
if [ -f "$other" ]; then
	refuses "another build's map of the same size" 'padding that is never executed' -m "$other" "$fine/profile.gz"
else
	echo "skip another build's map: there is no $other"
fi
refuses 'kallsyms without root' 'all addresses are zero' -m "$fine/kallsyms.unprivileged.gz" "$fine/profile.gz"
refuses "Debian's stub" '-dbg' -m "$fine/System.map.stub" "$fine/profile.gz"

if [ ! -f "$VMLINUX" ]; then
	echo "skip a real vmlinux: VMLINUX does not name that of ${fine##*/}"
	exit
fi
set -- -m "$VMLINUX" "$fine/profile.gz"
matches 'a real vmlinux has sizes, and loses no tick' "$(readprofile "$@" -J --top=1)" \
	'*"total": 6610, "unknown": 0,*"chacha_permute"*"size": 684, "ticks": 2021,*'
matches 'the hot instruction, by way of kallsyms' \
	"$(readprofile -m "$fine/kallsyms.gz" --vmlinux "$VMLINUX" "$fine/profile.gz" --annotate chacha_permute | grep ' 1731 ')" \
	'* 1731 * +0xa0 * mov *'
refuses "it is not another kernel's" 'another build' -m "$module/System.map.gz" "$module/profile.gz" \
	--vmlinux "$VMLINUX" --annotate schedule
label=$(gzip -dc <"$fine/System.map.gz" | sed -n 's/^ffffffff81\(.*\) T entry_SYSCALL_64_after_hwframe$/\1/p')
mkprofile 4 4194304 $((0x$label / 4 + 2))=5 >inside
gives 'without sizes a label takes the ticks' 'entry_SYSCALL_64_after_hwframe=5 *unknown*=0 total=5' -m "$fine/System.map.gz" inside
gives 'with them its function keeps them' 'entry_SYSCALL_64=5 *unknown*=0 total=5' -m "$VMLINUX" inside
