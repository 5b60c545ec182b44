#!/bin/sh
# --run, --duration and --watch, with a fake in place of the sampler.
. tests/lib.sh
make_stacks
FAKE_CAPTURE=$PWD/run
export FAKE_CAPTURE
ln -s "$(command -v fake-readprofile)" readprofile
PATH=$PWD:$PATH
if [ "$(cat /sys/kernel/profiling 2>/dev/null || echo 0)" -gt 1 ]; then
	echo "skip intervals: in this mode of the kernel's, they come from its buffer"
	exit
fi

readprofile --duration 0.3 -J >json
matches '--duration takes that long, and the source is drained meanwhile' \
	"$(member seconds <json | awk '{ print ($1 >= 0.3) }') $(member cpus <json)" '1 [1-9]*'
matches 'also during --run' "$(readprofile -J --run /bin/sleep 0.3)" '*"command": "sleep"*"cpus": [1-9]*'

exits() {
	also_expected=${1% *} expected=$1
	shift
	attempt readprofile --run "$@"
	same "--run $*" "$expected" "$status $(grep -c ' total ' out)"
}
exits '0 1' true
exits '7 1' sh -c 'exit 7'
exits '137 1' sh -c 'kill -9 $$'
exits '127 0' no-such-command
exits '126 0' ./run
echo 'exit 5' >script
chmod +x script
exits '5 1' ./script
also_expected=
matches '--run ends option parsing' "$(readprofile --run echo -J --help)" '-J --help*total*'
same 'the command has no signal blocked, and ignores none of ours' "$(grep 'Sig[BI]' /proc/self/status | cut -c 1-7,21-23)" \
	"$(readprofile --output-file report --run grep 'Sig[BI]' /proc/self/status | cut -c 1-7,21-23)"
readprofile --save - --run echo chatter >piped 2>err
same "with --save -, the command's output goes to stderr" 'chatter 95' "$(cat err) $(readprofile piped -J | member total)"

refuses 'a bad map stops --run early' 'none.map' -m none.map --run touch started
refuses 'so does a bad output file' 'none/file' --output-file none/file --run touch started
refuses 'a bad name for --callers' 'no function named' --callers none --run touch started
refuses 'a bad baseline' 'none' --diff none --run touch started
refuses 'and a bad place to save' 'none/file' --save none/file --run touch started
refuses "an option of the sampler's, with the buffer named" '--by needs the sampler' /proc/profile --by task --run touch started
fails 'or without the sampler' 'this is a fake*cannot serve --task' env -u FAKE_CAPTURE readprofile --task x --run touch started
holds 'none of them started the command' test ! -e started
[ -e /proc/profile ] || fails 'with neither source, the message has both obstacles' \
	'this is a fake*buffer cannot stand in: /proc/profile' env -u FAKE_CAPTURE readprofile --duration 1

same '--watch -J gives an object a line' '3 3' \
	"$(readprofile --watch=0.05 --count 3 -J | awk '/^[{].*lock.*[}]$/ { n++ } END { print n, NR }')"
readprofile --watch=0.05 --count 2 --top=3 >out
same '--watch appends tables in a pipe' '2 0' "$(grep -c PERCENT out) $(grep -c "$(printf '\033')" out)"
matches '--watch gives CSV one header, and the time' "$(readprofile --watch=0.05 --count 2 --format csv --top=1 | cut -d, -f1,11 | xargs)" \
	'name,time lock,2???-??-??T??:??:??.???Z lock,2*Z'
same '--watch ends with its reader' 1 "$(readprofile --watch=0.05 | head -n 1 | grep -c ticks)"

# The fake makes this file once the command waits for its source, and so holds the signals.
FAKE_BEGUN=$PWD/begun
export FAKE_BEGUN

# interrupt SIGNAL ARGUMENT...: sends it once the measurement has begun, and leaves the $status.
interrupt() {
	signal=$1
	shift
	rm -f begun
	ENDINGS='' readprofile "$@" >out 2>err &
	pid=$!
	until [ -e begun ] || ! kill -0 $pid 2>/dev/null; do sleep 0.01; done
	sleep "${delay:-0.2}"
	for one in $signal; do kill -s "$one" $pid 2>/dev/null; done
	status=0
	wait $pid 2>/dev/null || status=$?
}
interrupt INT --duration 20 --output-file early
same 'Ctrl-C ends --duration with a report' '0 1' "$status $(grep -c ' total ' early)"
interrupt INT --save cut --run sleep 20
same 'and --run' '130 95' "$status $(readprofile cut -J | member total)"
for option in --save --output-file; do
	echo precious >kept
	rm -f kept.partial
	interrupt INT --duration 20 $option kept
	same "but what $option would replace is left alone" '130 precious 1' "$status $(cat kept) $(grep -c -w lock kept.partial)"
done
interrupt TERM --duration 20 --save ended --top
same 'SIGTERM saves and reports, and says that the run was cut short' '143 true 1' \
	"$status $(readprofile ended -J | member cut_short) $(grep -c PERCENT out)"
interrupt HUP --save hung-up --run sh -c 'trap "touch told; sleep 1; exit" HUP; sleep 2 & wait'
same 'SIGHUP is passed on to the command, which is not waited for' '129 95 told' \
	"$status $(readprofile hung-up -J | member total) $(sleep 0.5 && ls told)"
trap '' HUP
interrupt HUP --duration 0.6 -J
trap - HUP
same 'under nohup it is ignored' '0 false' "$status $(member cut_short <out)"

# Whatever comes whenever, there is the old file and a whole new one, and every finished interval.
lost=
for signals in INT TERM HUP 'INT INT' 'TERM TERM' 'HUP HUP'; do
	for delay in 0 0.03; do
		rm -rf kept* log* folder && mkdir folder && echo precious >kept
		for mode in '--duration 20' '--run sleep 20'; do
			# shellcheck disable=SC2086 # it is several words
			interrupt "$signals" --save kept $mode
		done
		interrupt "$signals" --watch=0.004 -J --output-file log --save folder
		touch log # the signal may have come within the first interval
		[ "$(cat kept) $(readprofile kept.partial kept.partial2 -J | member total)" = 'precious 190' ] &&
intervals=$(sed -n '/^{.*}$/p' log | wc -l) && [ "$intervals" = "$(wc -l <log)" ] &&
			[ "$(readprofile folder -J | member total)" = $((95 * (intervals + 1))) ] || lost="$lost [$signals $delay]"
	done
done
delay=
same 'no signal loses a measurement, once or twice' '' "$lost$(find . -name '.readprofile*')"

mkdir build
readprofile --save build/prof --run sh -c 'ls -A build >seen; rm -rf build; mkdir build'
same 'the file is made after the run' '95 ' "$(readprofile build/prof -J | member total) $(cat seen)"
attempt env TMPDIR="$PWD" readprofile --top --save build/prof --run rm -r build
rescued=$(sed -n 's/.*the capture is kept in //p' err)
same 'a save that fails still reports, and keeps the capture elsewhere' '1 1 600 95' \
	"$status $(grep -c PERCENT out) $(stat -c %a "$rescued") $(readprofile "$rescued" -J | member total)"
make_small
refuses 'a diff that the format cannot draw stops --run early' 'cannot compare a sampled run' \
	--diff small --format flame --run echo started
matches 'seconds take a unit' "$(readprofile --duration 200ms -J | member seconds)" '[0-9].[2-9]*'

echo precious >kept
interrupt INT --watch=20 --output-file kept
same '--watch that is stopped before its first interval writes nothing' '0 precious' "$status $(cat kept)"
interrupt INT --watch=0.05 --output-file kept
same 'and after it, its frames' '0 Tasks:' "$status $(grep -o -m 1 Tasks: kept)"
same 'while the older file is moved away' 'precious readprofile: the earlier kept is now kept.1' "$(cat kept.1) $(cat err)"
attempt sh -c 'ulimit -f 8 && readprofile --watch=0.01 -J --output-file full'
same 'an interval that does not fit the disk is taken back' "1 $(wc -l <full) }" \
	"$status $(grep -c '^{.*}$' full) $(tail -c 2 full)"

mkdir night
touch night/notes night/20000101T000000.000Z.capture.keep
readprofile --watch=0.02 --count 6 --save night --keep 3
same 'a recorder keeps so many captures, and what is not its own' '5 285 1' \
	"$(find night -type f | wc -l) $(readprofile night -J | member total) $(readprofile night -J | member runs)"
rm night/*.capture
for month in 01 02 03; do cp run night/2037${month}01T000000.000Z.capture; done
readprofile --watch=0.02 --count 1 --save night --keep 1
same 'after the clock steps back, it removes one, and not the new one' '3 1' \
	"$(find night -name '*.capture' | wc -l) $(find night -name '*.capture' ! -name '2037*' | wc -l)"
needs 'a second recorder' flock &&
	fails 'a second recorder is refused' 'another recorder' flock night readprofile --watch --save night

mkfifo stalled
exec 3<>stalled
ENDINGS='' readprofile --watch=0.001 -Jb >stalled &
pid=$!
sleep 1.5
kill -INT $pid
status=0
wait $pid || status=$?
same '--watch into a stalled pipe ends on Ctrl-C' 0 $status

# The profile arrives through a pipe only after the signal.
mkfifo late
echo precious >kept
ENDINGS='' readprofile run --save late --top --output-file kept 2>err &
pid=$!
until [ -n "$(find . -name '.readprofile-*')" ] || ! kill -0 $pid 2>/dev/null; do sleep 0.05; done
kill -INT $pid 2>/dev/null
exec 4<>late
status=0
wait $pid || status=$?
same 'Ctrl-C while a file is being made leaves the old one' '130 precious' "$status $(cat kept && find . -name '.readprofile*')"
