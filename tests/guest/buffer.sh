#!/bin/sh
# In a guest booted with profile=2: the reports, the search for a map, -r and -M.
. tests/guest/guest-lib.sh
depends_on_timing
release=$(uname -r)

holds '-r as root' readprofile -r
random_bytes 3
readprofile >report
same 'the workload tops the report, with the map found unaided' chacha_permute "$(busiest <report)"
same 'and the reading of kallsyms is not in it' '' "$(readprofile -r && readprofile | grep -e kallsyms -e vsnprintf)"
random_bytes 2
matches 'the heading says what the buffer covers' "$(readprofile --top)" '*cpu mode*core kernel only*'
matches '-b' "$(readprofile -b)" '*chacha_permute:
	ffffffff*'
prints '-i' 'Sampling_step: 4' -i
matches 'the profile as standard input' "$(readprofile - </proc/profile)" '* chacha_permute *'
matches '--lookup needs no map' \
	"$(readprofile --lookup "$(awk '$3 == "chacha_permute" { print $1 }' /proc/kallsyms)")" \
	'chacha_permute+0x0/0x*'

cat /proc/profile >snapshot
matches 'a snapshot uses the running map' "$(readprofile snapshot)" '* chacha_permute *'
matches 'also through a pipe' "$(gzip -c snapshot | gzip -d | readprofile -)" '* chacha_permute *'
holds 'also with --since' readprofile --since snapshot
mkprofile 4 $(($(wc -c <snapshot) / 4 - 1)) 7=1000000 >stranger
refuses 'a profile of the same size that is no snapshot' 'stranger: its map is not known' stranger
refuses 'also as the second of a sum' 'stranger: its map is not known' snapshot stranger
mkprofile 4 100 >short
refuses 'a profile of another size' 'short: its map is not known' short

fails '-r without root' 'needs root' as_user readprofile -r
refuses '-M on x86' 'no profiling multiplier, so nothing was reset*-r resets' -M10
refuses '-r on a saved profile' 'snapshot: not the running' -r -p snapshot
refuses '-r on the running profile and a saved one' 'snapshot: not the running' -r /proc/profile snapshot
same 'none of them reset anything' yes "$(readprofile | has_workload)"
before=$(cat /proc/sys/kernel/hostname)
refuses '-r on another file in /proc' 'hostname' -r -p /proc/sys/kernel/hostname
same 'which is left alone' "$before" "$(cat /proc/sys/kernel/hostname)"

cat /proc/kallsyms >good.map
sed 's/ chacha_permute$/ chacha_renamed/' good.map >other.map
awk '$3 == "_etext" { $1 = "ffffffffff000000" } { print }' good.map >longer.map
{ cat good.map && awk '$3 == "schedule" { print $1, "t", "an_extra_alias" }' good.map; } >more.map
refuses 'another build of the same size' 'other.map: another build*chacha_permute at _stext+0x' -m other.map
refuses 'another build of another size' 'longer.map: does not fit /proc/profile' -m longer.map
matches '--force takes it' "$(readprofile --force -m other.map)" '* chacha_renamed *'
holds 'a map may have more than kallsyms' readprofile -m more.map
refuses "the sample pair's kernel is another build" 'demo.map.gz' -m "$samples/demo.map.gz"

grep -v ' _etext$' good.map >endless.map
mount --bind endless.map /proc/kallsyms
cp other.map /boot/System.map
refuses 'a kallsyms that is no map still exposes a wrong one' 'kallsyms: no _etext*/boot/System.map: another build'
umount /proc/kallsyms

cp /kernel/System.map.stub "/boot/System.map-$release"
mkdir -p /usr/lib/debug/boot "/lib/modules/$release/build"
cp longer.map /boot/System.map
fails 'without root or a map, each place is listed' \
	"kallsyms: all addresses are zero: run it as root*$release: only a stub*-dbg*No such file*/boot/System.map: does not fit" \
	as_user readprofile
cp other.map /boot/System.map
fails 'without root, the order of names exposes a stale map' '/boot/System.map: another build*chacha_permute' as_user readprofile
fails 'also one that is named' 'other.map: another build*chacha_permute' as_user readprofile -m other.map
holds 'and a map may still have more' as_user readprofile -m more.map
for place in /boot/System.map "/lib/modules/$release/build/System.map" "/lib/modules/$release/System.map" \
	"/usr/lib/debug/boot/System.map-$release" "/boot/System.map-$release"; do
	cp good.map "$place"
	matches "without root, $place is found" "$(as_user readprofile -J)" "{\"map\": \"$place\"*chacha_permute*"
done

mkprofile 16 8 0=3 | readprofile -m /kernel/vmlinux - --save tiny
cp /kernel/vmlinux "/usr/lib/debug/boot/vmlinux-$release"
attempt readprofile tiny --annotate entry
matches 'an installed vmlinux is found, and without objdump the bins still show' "$status $(cat err out)" \
	"0 *vmlinux-$release: cannot run objdump* 3   100.00     +0x0  ###*"
attempt readprofile --annotate chacha_permute
matches "another build's is passed over" "$status $(cat err out)" '0 chacha_permute at 0x*'

holds '-r ignores -m' readprofile -m no-such-map -r
same '-r has zeroed the counters' no "$(readprofile | has_workload)"
refuses 'so the snapshot is no longer one' 'snapshot: its map is not known' snapshot
