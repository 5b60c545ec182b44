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

has_begun() {
	[ -n "$(find . -name '.readprofile-*')" ] || ! kill -0 $pid 2>/dev/null
}

# interrupt SIGNAL ARGUMENT...: sends it once the output is open, and leaves the $status.
interrupt() {
	signal=$1
	shift
	ENDINGS='' readprofile "$@" >out 2>err &
	pid=$!
	until has_begun; do sleep 0.05; done
	sleep 0.3
	kill -s "$signal" $pid
	status=0
	wait $pid 2>/dev/null || status=$?
}
interrupt INT --duration 600 --output-file early
same 'Ctrl-C ends --duration with a report' '0 1' "$status $(grep -c ' total ' early)"
interrupt INT --save cut --run sleep 600
same 'and --run' '130 95' "$status $(readprofile cut -J | member total)"
for option in --save --output-file; do
	echo precious >kept
	rm -f kept.partial
	interrupt INT --duration 600 $option kept
	same "but what $option would replace is left alone" '130 precious 1' "$status $(cat kept) $(grep -c -w lock kept.partial)"
done
interrupt TERM --duration 600 --output-file never
same 'SIGTERM leaves no output file, whole or part' '143 ' "$status $(find . -name never -o -name '.readprofile*')"
interrupt INT --watch=600 --output-file kept
same '--watch that is stopped before its first interval writes nothing' '0 precious' "$status $(cat kept)"
interrupt INT --watch=0.05 --output-file kept
same 'and after it, its frames' '0 Tasks:' "$status $(grep -o -m 1 Tasks: kept)"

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
until has_begun; do sleep 0.05; done
kill -INT $pid 2>/dev/null
exec 4<>late
status=0
wait $pid || status=$?
same 'Ctrl-C while a file is being made leaves the old one' '130 precious' "$status $(cat kept && find . -name '.readprofile*')"
