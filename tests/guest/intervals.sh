#!/bin/sh
# In a guest with profiling on: --duration, --run and --watch in a pipe.
. tests/guest/lib.sh
dd='dd if=/dev/urandom of=/dev/null bs=64k'
cat /proc/kallsyms >kernel.map

attempt readprofile --run sh -c "timeout 3 $dd; exit 0"
same '--run reports its workload' '0 chacha_permute' "$status $(busiest <out)"
same 'an ordinary workload gives no note' 0 "$(grep -c missing err)"
attempt readprofile --duration 1.5
same 'an idle interval has none of the earlier ticks, and no note' '0 no ' \
	"$status $(has_workload <out) $(cat err)"
matches 'the heading has the interval and the mode' "$(readprofile --top --duration 0.5)" \
	'* in [0-9].[0-9][0-9] s, step 4, cpu mode, map /proc/kallsyms*'
same 'an interval without root' chacha_permute \
	"$(as_user readprofile -m kernel.map --run timeout 2 "$dd" 2>/dev/null | busiest)"

exits() {
	expected=$1
	shift
	attempt readprofile --run "$@"
	same "--run $*" "$expected" "$status $(grep -c ' total ' out)"
}
exits '0 1' true
exits '7 1' sh -c 'exit 7'
exits '137 1' sh -c 'kill -9 $$'
exits '127 0' no-such-command
exits '126 0' ./kernel.map
matches '--run ends option parsing' "$(readprofile --run echo -J --help)" '-J --help*total*'
same 'the command has no signal blocked' 'SigBlk:	0000000000000000' \
	"$(readprofile --output-file report --run grep SigBlk /proc/self/status)"

refuses 'a bad map stops --run early' 'none.map' -m none.map --run touch started
refuses 'so does a bad output file' 'none/file' --output-file none/file --run touch started
refuses 'a bad name to annotate' 'no function named' --annotate none --run touch started
refuses 'a bad baseline' 'none' --diff none --run touch started
refuses 'and a bad place to save' 'none/file' --save none/file --run touch started
holds 'none of them started the command' test ! -e started

cat /proc/profile >baseline
random_bytes 600 &
while read -r expected options; do
	# shellcheck disable=SC2086 # they are several words
	matches "an interval with $options" "$(readprofile --duration 0.5 $options 2>&1 | tr -d '\000')" "*$expected*"
done <<'END'
chacha_permute: -b
"name":?"chacha_permute" -J --top=3
chacha_permute,,0x --format csv --symbol chacha_permute
<svg*chacha_permute --format svg
fn=(*)?chacha_permute --format callgrind
kallsyms*chacha_permute --format pprof
chacha_permute?at?0x*PERCENT --annotate chacha_permute
Base:*chacha_permute --diff baseline
END
same '--watch -J gives an object a line' '3 3' \
	"$(readprofile --watch=0.3 --count 3 -J | awk '/^[{].*chacha_permute.*[}]$/ { n++ } END { print n, NR }')"
readprofile --watch=0.3 --count 2 --top=3 >out
same '--watch appends tables in a pipe' '2 0' "$(grep -c PERCENT out) $(grep -c "$(printf '\033')" out)"
same '--watch gives CSV one header' 1 "$(readprofile --watch=0.3 --count 2 --format csv | grep -c ^name,)"
same '--watch ends with its reader' 1 "$(readprofile --watch=0.1 | head -n 1 | grep -c ticks)"

# start ARGUMENT...: measures in the background. finish: waits for that, and sets $status.
start() {
	readprofile "$@" >out 2>err &
	pid=$!
	eventually is_waiting $pid
}

finish() {
	status=0
	wait $pid 2>/dev/null || status=$?
}

start --duration 600
sleep 1
readprofile --duration 1 >inner
kill -INT $pid
finish
same 'SIGINT ends --duration with a report' '0 yes' "$status $(has_workload <out)"
same 'an overlapping measurement has its own' yes "$(has_workload <inner)"
holds 'and took nothing from the longer one' test "$(all_ticks <out)" -gt $(($(all_ticks <inner) * 3 / 2))

start --run sleep 600
sleep 1
kill -INT $pid
finish
same 'SIGINT ends --run with a report' '130 yes' "$status $(has_workload <out)"

start --duration 600 --output-file never
kill -TERM $pid
finish
same 'SIGTERM leaves no output file, whole or part' '143 ' "$status $(find . -name never -o -name '.readprofile*')"

killall dd
refuses 'a reset during --run' 'reset during the interval' --run readprofile -r
random_bytes 2
start --watch=3 --count 3 -J
readprofile -r
finish
matches '--watch carries on after a reset' "$status $(wc -l <out) $(cat err)" '0 2 *reset during the interval*'

for module in af_alg algif_hash wp512; do
	insmod /kernel/$module.ko
done
attempt readprofile --run /usr/local/bin/hash 3
case $(uname -r) in
6.1.*) same 'time in a module is *unknown*' '0 *unknown* ' "$status $(busiest <out) $(cat err)" ;;
*) matches 'time in a module gives the note' "$status $(cat err)" '0 *kernel time is missing*modules*' ;;
esac
