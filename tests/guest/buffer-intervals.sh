#!/bin/sh
# In a guest with profiling on: intervals of the buffer.
. tests/guest/guest-lib.sh
depends_on_timing
dd='dd if=/dev/urandom of=/dev/null bs=64k'
cat /proc/kallsyms >kernel.map

buffer() {
	readprofile /proc/profile "$@"
}

attempt buffer --run sh -c "timeout 3 $dd; exit 0"
same '--run reports its workload' '0 chacha_permute' "$status $(busiest <out)"
same 'an ordinary workload gives no note' 0 "$(grep -c missing err)"
attempt buffer --duration 1.5
same 'an idle interval has none of the earlier ticks, and no note' '0 no ' \
	"$status $(has_workload <out) $(cat err)"
matches 'the heading has the interval, the mode and the source' "$(buffer --top --duration 0.5)" \
	'* in [0-9].[0-9][0-9] s, step 4, cpu mode, map /proc/kallsyms*idle * of 2 CPUs*buffer*'
matches 'unless the profile is named, the sampler serves' "$(readprofile --top --duration 0.1)" '*sampler at 997 Hz*'
matches 'without root the buffer stands in' \
	"$(as_user readprofile -m kernel.map --top=1 --run timeout 2 "$dd" 2>/dev/null)" '*buffer*chacha_permute*'
fails 'but not for an option of the sampler' 'cannot serve --by' as_user readprofile -m kernel.map --by task --duration 1
fails 'and without a map the message has both obstacles' 'paranoid*cannot stand in*-m' as_user readprofile --duration 1

cat /proc/profile >baseline
random_bytes 600 &
for source in /proc/profile --frequency=997; do
	while read -r expected options; do
		# shellcheck disable=SC2086 # they are several words
		matches "an interval with $source $options" \
			"$(readprofile $source --duration 0.5 $options 2>&1 | tr -d '\000')" "*$expected*"
	done <<-'END'
		chacha_permute: -b
		"name":?"chacha_permute" -J --top=3
		chacha_permute,,0x --format csv --symbol chacha_permute
		<svg*chacha_permute --format svg
		<svg*chacha_permute --format flame
		fn=(*)?chacha_permute --format callgrind
		kallsyms*chacha_permute --format pprof
		chacha_permute?at?0x*PERCENT --annotate chacha_permute
		Base:*chacha_permute --diff baseline
	END
	same "--watch with $source" 2 "$(readprofile $source --watch=0.3 --count 2 --top=1 | grep -c ' chacha_permute ')"
done

# start ARGUMENT...: measures in the background. finish: waits for that, and sets $status.
start() {
	readprofile /proc/profile "$@" >out 2>err &
	pid=$!
	eventually is_waiting $pid
}

finish() {
	status=0
	wait $pid 2>/dev/null || status=$?
}

start --duration 600
sleep 1
buffer --duration 1 >inner
kill -INT $pid
finish
same 'SIGINT ends --duration with a report' '0 yes' "$status $(has_workload <out)"
same 'an overlapping measurement has its own' yes "$(has_workload <inner)"
holds 'and took nothing from the longer one' test "$(all_ticks <out)" -gt $(($(all_ticks <inner) * 3 / 2))

killall dd
refuses 'a reset during --run' 'reset during the interval' /proc/profile --run readprofile -r
random_bytes 2
start --watch=3 --count 3 -J
readprofile -r
finish
matches '--watch carries on after a reset' "$status $(wc -l <out) $(cat err)" '0 2 *reset during the interval*'

load_modules af_alg algif_hash wp512
attempt buffer --save module --format classic --run busy hash 3
case $(uname -r) in
6.1.*) same 'time in a module is *unknown*' '0 *unknown* ' "$status $(busiest <out) $(cat err)" ;;
*)
	matches 'time in a module gives the note' "$status $(cat err)" '0 *kernel time*missing*modules*'
	matches 'and is a row of the table' "$(readprofile module --top=1 | grep -A 1 PERCENT)" '* [89][0-9].[0-9][0-9] *[*]missing[*]*'
	;;
esac
