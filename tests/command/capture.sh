#!/bin/sh
# The capture file: what it holds, what it survives, and what it may be combined with.
. tests/lib.sh
make_small

prints '--save prints nothing' '' small small --save sum
same 'the file is this' 'readprofile capture format 2
source buffer
scope machine
runs 2
text 80 unsized
symbol 0 38 T a
alias _stext
symbol 38 48 T b
step 16
b 0 6
b 30 18
b 70 8
end 3206284803 155' "$(cat sum)"
same "its last line is cksum's" "$(cat sum)" "$(seal <sum)"
same "it is one file, with the umask's mode" ./masked "$(umask 027 && readprofile small --save masked && find . -name 'masked*' -perm 640)"
readprofile small --save one
gives 'it needs no map' "$small_rows" one
echo nonsense >one.map
gives 'and never consults FILE.map' "$small_rows" one
prints '-i' 16 -it one
gives 'from standard input' "$small_rows" - <one
same 'from a pipe' "$small_rows" "$(readprofile small --save - | readprofile - 2>err | rows)"
gzip <one >one.gz
gives 'compressed' "$small_rows" one.gz
gives 'with a report, --save does both' "$small_rows" small --save both --format classic
holds 'and saves the same' cmp one both
refuses 'but not both to standard output' '--save - takes standard output' small --save - --top
refuses 'a compression suffix' 'refused.gz: *uncompressed' small --save refused.gz

matches '-v shows offsets' "$(readprofile one -v 2>err)" '0000000000000000 a *0000000000000038 b *'
prints 'and with its map addresses' "$(readprofile small -va 2>err)" -m small.map one -va
refuses '-a asks for the map' 'only the symbols with ticks*-m' one -a
refuses 'a function without ticks has no annotation' 'no function named idle has ticks' one --annotate idle
refuses 'with -a, a map would help' 'no function named idle has ticks*-m' one --annotate idle -a
prints '--lookup takes an offset' 'b+0x2/0x48' one --lookup 3a
refuses 'and outside its symbols asks for the map' 'no symbol at 0x103a*-m' one --lookup 103a
prints 'with which it takes an address' 'b+0x2/0x48' -m small.map one --lookup 103a
map swapped.map '1000 T _stext' '1000 T b' '1038 T a' '1080 T _etext'
refuses 'a map has to agree with its symbols' 'swapped.map: another build than one' -m swapped.map one
gives 'unless it is forced' 'b=12 a=9 *unknown*=4 total=12' --force -m swapped.map one

mkprofile 16 8 0=4294967295 >full
readprofile -m small.map full full --save large
gives 'counts have 64 bits' 'a=8589934590 *unknown*=0 total=8589934590' large
mkprofile -b 0 8 0=3 3=9 7=4 >s390x
readprofile -m small.map s390x --save stepped
holds 'the true step is stored' cmp stepped one
mkprofile 16 8 >idle
readprofile -m small.map idle --save empty
gives 'a capture without ticks' '*unknown*=0 total=0' empty

mkprofile 16 8 0-7=1 >even
for file in "$samples"/*.map; do
	[ "${file##*/}" = hidden.map ] && continue
	readprofile -m "$file" even --save copy
	same "${file##*/} is saved whole" "$(readprofile --format csv -s -m "$file" even 2>err | cut -d, -f1,2,4-10,12-)" \
		"$(readprofile --format csv -s copy 2>err | cut -d, -f1,2,4-10,12-)"
done

# survives NAME: the capture on standard input reads as the clean one does.
survives() {
	cat >mangled
	gives "a capture with $1" "$small_rows" mangled
}
cr=$(printf '\r')
sed "s/\$/$cr/" one | survives CRLF
{ printf '# cat run\r\n\033[?2004l\r' && sed "s/\$/$cr$cr/" one && printf '# '; } | survives 'prompts and escapes around it'
{ printf '\357\273\277' && sed 's/.*/  & /; G' one; } | survives 'a byte order mark, blanks and blank lines'
sed 's/^b 30 9/b 30 8/' one >changed
refuses 'a changed count' 'changed:13: damaged capture*checksum' changed
sed '7a[   12.345678] a line from the console' one >noisy
sed 's/^/> /' one >quoted
awk '{ printf "2027-01-04T10:00:%02d.123Z %s\r\n", NR, $0 }' one >logged
sed "s/.*/$(printf '\033')[32m&$(printf '\033')[0m/" one >coloured
printf %s "$(cat one)" >unended
{ head -n 7 one && cat one; } >retried
for copy in noisy quoted logged coloured unended retried; do
	prints "a capture that is $copy reads the same" "$(readprofile one -v 2>err)" -v $copy
done
holds 'and an aborted attempt is mentioned' grep 'retried: skipped an unfinished capture' err
sed 11q one >short
refuses 'a cut' 'short:12: damaged capture: it is cut short' short
for build in aa bb; do
	echo 't 0 1 f' | sampled build-$build "build_id $build"
done
echo 't 0 1 f' | sampled no-build
refuses 'a run without a build ID does not join two builds' 'build-bb' no-build build-aa build-bb
sed '1s/2$/3/' one >newer
refuses 'a newer version' 'newer:1: *version 3*newer readprofile' newer
cat one sum >two
refuses 'two captures in one file' 'two:14: a second capture' two
tr '\n' '\r' <one >mac
refuses 'lines that end in CR' 'CR alone' mac

# Each touches only one of the symbols.
mkprofile 16 8 0=2 >only_a
mkprofile 16 8 5=3 >only_b
readprofile -m small.map only_a --save a
readprofile -m small.map only_b --save b
readprofile -m swapped.map only_a --save wrong_a
readprofile -m swapped.map only_b --save wrong_b
gives 'a sum has the union of the symbols' 'a=2 b=3 *unknown*=0 total=5' a b
gives 'a pair can join it' 'a=14 b=9 *unknown*=4 total=14' a small
gives 'or come first' 'a=12 b=12 *unknown*=4 total=15' small b
refuses 'two names for one place conflict' 'a: another build than wrong_a' a wrong_a
refuses 'so do two places for one global name' 'wrong_b: another build than a' a wrong_b
refuses 'also with a pair' 'another build' wrong_a small
map shorter.map '1000 T _stext' '1000 T a' '1030 T b' '1080 T _etext'
readprofile -m shorter.map only_a --save short_a
refuses 'and two sizes' 'a: another build than short_a' a short_a
gives '--since' "$small_rows" sum --since one

# with FILE LINE...: the capture called one, with more of an origin.
with() {
	file=$1
	shift
	{ sed 1q one && printf '%s\n' "$@" && sed 1d one; } | seal >"$file"
}
with cpu 'mode cpu' 'tick_ns 4000000' 'release 6.12' 'build_id aa' 'boot first' 'cpus 2' 'start_ns 1700000000123000000'
with schedule 'mode schedule'
with rebuilt 'mode cpu' 'build_id bb'
with rebooted 'mode cpu' 'boot second'
with quicker 'mode cpu' 'tick_ns 1000000'
with interval 'mode cpu' 'tick_ns 4000000' 'duration_ns 1500000000' 'missing 4' 'command make' 'kernel_ns 80000000'
matches 'JSON has the origin' "$(readprofile cpu -J 2>err)" \
	'*"source": "buffer", "mode": "cpu",*"release": "6.12", "build_id": "aa", "start": "2023-11-14T22:13:20.123Z", "seconds": null, "runs": 1, "cpus": 2, "tick_ns": 4000000, "lost": null,*"missing": null*'
matches 'so has the heading' "$(readprofile cpu --top 2>err)" '16 ticks, step 16, cpu mode, capture cpu
Linux 6.12, 2023-11-14 22:13:20 UTC*'
matches "a sum's adds up" "$(readprofile interval interval -J 2>err)" '*"command": "make"*"seconds": 3.0000, "runs": 2,*"missing": 8,*'
matches 'and what one part does not know stays unknown' "$(readprofile cpu one -J 2>err)" '*"mode": null*"release": null*'
matches 'calls of the scheduler are not called ticks' \
	"$(for format in table svg callgrind; do readprofile schedule --format $format 2>err; done | grep -ci tick) $(readprofile schedule --top 2>err)" \
	'0 16 calls,*CALLS*'
refuses 'two modes do not add up' 'schedule: its mode is schedule, but that of cpu is cpu' cpu schedule
refuses 'even after a run that has none' 'schedule: its mode is schedule, but that of cpu is cpu' one cpu one schedule
refuses 'nor compare' 'cpu: its mode is cpu, but that of schedule is schedule' schedule --diff cpu
refuses 'two build IDs' 'rebuilt: its build ID is bb, but that of cpu is aa' cpu rebuilt
with upgraded 'release 6.13'
refuses 'two releases' 'upgraded: its kernel release is 6.13, but that of cpu is 6.12' cpu upgraded
with earlier 'start_ns 1600000000000000000'
same 'a sum starts when its earliest run did' '"2020-09-13T12:26:40.000Z"' "$(readprofile cpu earlier cpu -J 2>err | member start)"
refuses 'two lengths of a tick' 'quicker: its tick is 1000000 ns, but that of cpu is 4000000 ns' cpu quicker
for second in 1 3; do
	sed "s/^runs .*/start_ns ${second}000000000/" one | seal >at$second
done
readprofile at3 --since at1 -J >json
same 'two snapshots make an interval' '"1970-01-01T00:00:01.000Z" 2.0000' "$(member start <json) $(member seconds <json)"

# noise FILE LINE-NUMBER TEXT: a console's line that only looks like a capture's changes nothing.
noise() {
	awk -v at="$2" -v text="$3" 'NR == at { print text } 1' "$top/tests/released/$1" >noisy
	same "the noise '$3'" "$(readprofile "$top/tests/released/$1" --format folded)" "$(readprofile noisy --format folded)"
}
noise sampler-1 5 'fact of life'
noise sampler-2 20 'fact range irq 1 2 3'
noise sampler-2 21 'symbol 0 20   blank'
noise sampler-2 10 'cpus 18446744073709551616'
noise sampler-2 35 's 0 9 9 9 0 0'
noise sampler-2 35 's 0 0 1 2 0 4'
noise sampler-2 35 'w running 0 0 1 2 0 0,5,5'
sed 's/^fact status 0/fact series 18446744073709551614\nfact novel 1/; s/6000000$/&,7/
	s/^columns .*/& node/; s/^\([sw] [a-z ]*[0-9]* [0-9]* [0-9]* [0-9-]* [0-9]*\) /\1 n0 /' "$top/tests/released/sampler-2" | seal >later
same "a later release's facts, columns and numbers are passed over" \
	"$(readprofile "$top/tests/released/sampler-2" --save - | sed '/^end/d; /status/d')" \
	"$(readprofile later --save - | sed '/^end/d; /^fact series 18446744073709551614$/d')"

refuses 'a snapshot of another boot' 'rebooted: its boot is second, but that of cpu is first' cpu --since rebooted
refuses 'an interval as a snapshot' 'interval: it is an interval' cpu --since interval
gives 'two boots do add up' 'a=24 b=18 *unknown*=8 total=24' cpu rebooted

matches 'missing time is a row, and counts in the percentages' "$(readprofile interval --top 2>err)" \
	'20 ticks in 1.50 s*   12    60.00 * a *    4    20.00 *[*]missing[*] *nohz_full*'
gives 'the classic report keeps its rows' "$small_rows" interval
matches 'and says it on stderr' "$(cat err)" '*about 4 ticks of kernel time (20%) are missing*'
same "a viewer's total has it" '*missing* 4' "$(readprofile interval --format folded 2>err | grep missing)"

printf '%s\n' 'rare 0 1 entry;deep;deeper' 'usual 0 1 entry;leaf' 'usual 1 1 entry;leaf' | sampled unordered
readprofile unordered --task '*' --save ordered
same 'numbers stay short: the usual label is first, and so is the smaller subtree' 'usual rare 0 2' \
	"$(awk '$1 == "label" || $1 == "f" { print $2 }' ordered | xargs)"
