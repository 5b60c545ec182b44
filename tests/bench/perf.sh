#!/bin/sh
# Sets the sampler beside tuned perf, with one event, frequency and workload, and prints the rows of
# a table. In a guest both sample the whole machine, and anywhere else only their own command.
# shellcheck disable=SC2086 # options and commands are several words
. tests/lib.sh
ours=${READPROFILE:-readprofile}
flamegraph=$(command -v flamegraph.pl || echo /usr/share/perl5/Devel/NYTProf/flamegraph.pl)
needs 'the benchmark beside perf' perf || exit 1
if [ -n "$READPROFILE_GUEST" ]; then
	place=guest scope='' wide=-a rounds=11 blocks=100000 guard=
else
	place=native scope=--only-command wide='' rounds=31 blocks=500000
	guard=own-tasks
fi
record="perf record -q $wide -g -e cpu-clock:k --all-cgroups --no-bpf-event -B -N"

# measure FILE COMMAND...: adds a line "WALL-MS CPU-MS PEAK-MIB" to the file.
measure() {
	file=$1
	shift
	$guard cost .cost "$@" >/dev/null 2>log || { cat log >&2 && exit 1; }
	cat .cost >>"$file"
}

# median FILE FIELD
median() {
	sort -n -k "$2" "$1" | awk -v field="$2" '{ value[NR] = $field } END { print value[int((NR + 1) / 2)] }'
}

# row LABEL UNIT OURS THEIRS
row() {
	awk "BEGIN { printf \"| $1, $place | %.1f $2 | %.1f $2 | %.2f |\\n\", $3, $4, ($4) / ($3) }"
}

# The rounds take turns, so that drift hits all alike.
for _ in $(seq $rounds); do
	measure answer $ours --top $scope --run true
	measure answer.perf sh -c "$record -F 997 true && perf report --stdio -g none --sort sym"
	measure answer.read "${PLAIN_READ:-plain-read}" /proc/kallsyms
done
row 'An answer for a command that does nothing' ms "$(median answer 1)" "$(median answer.perf 1)"
row 'The same, beside only reading kallsyms' ms "$(median answer 1)" "$(median answer.read 1)"

printf 'busy %s 1.5\n' files pipe tcp fork >mixed
for _ in $(seq $((rounds / 2))); do
	measure sampling $ours --save capture --frequency 10000 $scope --run sh mixed
	$ours capture -J >report 2>log
	echo "$(wc -c <capture) $(member lost <report) $(member total <report)" >>files
	measure sampling.perf $record -F 10000 -o mixed.data sh mixed
	lost=$(perf report -i mixed.data --stats 2>log | awk '/LOST_SAMPLES/ { lost = $3 } END { print lost + 0 }')
	echo "$(wc -c <mixed.data) $lost" >>files.perf
done
row 'CPU time to sample for 6 s at 10 kHz' ms "$(median sampling 2)" "$(median sampling.perf 2)"
row 'Peak memory for that' MiB "$(median sampling 3)" "$(median sampling.perf 3)"
row "The file, of $(median files 3) samples (lost: $(median files 2), and by perf $(median files.perf 2))" KB "$(median files 1) / 1000" "$(median files.perf 1) / 1000"

work="cost work dd if=/dev/zero of=/dev/null bs=1k count=$blocks"
under_ours() {
	measure spare $ours --save scratch --frequency 10000 $scope --run $work && cat work >>slowed
}
under_perf() {
	measure spare $record -F 10000 -o scratch.data $work && cat work >>slowed.perf
}

# The two are close, so each goes first as often as the other.
for _ in $(seq $rounds); do
	under_ours
	under_perf
	under_perf
	under_ours
done
row "A workload's own time at 10 kHz" ms "$(median slowed 1)" "$(median slowed.perf 1)"

# This does the work of stackcollapse-perf.pl, in less time.
cat >collapse <<'AWK'
/^[^\t]/ { task = $1; next }
NF { sub(/\+0x.*/, "", $2); stack = ";" $2 stack; next }
{ count[task stack]++; stack = "" }
END { for (stack in count) print stack, count[stack] }
AWK
for _ in $(seq $rounds); do
	measure table $ours capture --top
	measure table.perf perf report -i mixed.data --stdio -g none --sort sym --children
	[ -f "$flamegraph" ] || continue
	measure flame $ours capture --format flame
	measure flame.perf sh -c "perf script -i mixed.data | awk -f collapse | perl $flamegraph"
done
row 'The table from that file' ms "$(median table 1)" "$(median table.perf 1)"
[ ! -f "$flamegraph" ] || row 'The flame graph' ms "$(median flame 1)" "$(median flame.perf 1)"

# What a switch costs a pipe ping-pong on one CPU, in microseconds beyond its cost unobserved.
switches="perf record -q $wide -g -e context-switches -c 1 --switch-events --no-bpf-event -B -N"
pingpong() {
	file=$1
	shift
	$guard "$@" sh -c 'taskset 1 stall pingpong 1 >rounds' >/dev/null 2>log || { cat log >&2 && exit 1; }
	awk '{ print 1e6 / $1 / 2 }' rounds >>"$file"
}

# beside OBSERVER... -- COMMAND...: the observer runs from before the command until after it.
cat >beside <<'END'
observer=
while [ "$1" != -- ]; do observer="$observer $1" && shift; done
shift
$observer >/dev/null &
sleep 4
"$@"
kill -TERM $!
wait
END
[ $place = native ] || mount -t tracefs tracefs /sys/kernel/tracing
for _ in $(seq 15); do
	pingpong plain env
	pingpong switch $ours --waits $scope --run
	pingpong switch.saved $ours --waits --save scratch $scope --run
	pingpong switch.perf $switches -o scratch.data
	[ $place = guest ] || continue
	pingpong switch.bpf sh beside offcputime --
	pingpong switch.state sh beside offcputime --state 2 --
	pingpong bystander sh beside $ours --waits --only-command --save scratch --run sleep 100 --
done
extra() {
	echo "$(median "$1" 1) - $(median plain 1)"
}
row 'What waits add to a switch' us "$(extra switch)" "$(extra switch.perf)"
row 'The same with --save, which takes all ticks too' us "$(extra switch.saved)" "$(extra switch.perf)"
if [ $place = guest ]; then
	row 'The same, beside offcputime' us "$(extra switch)" "$(extra switch.bpf)"
	row 'The same, beside offcputime --state 2' us "$(extra switch)" "$(extra switch.state)"
	row "A bystander's switch under --only-command, beside one unobserved" us "$(median bystander 1)" "$(median plain 1)"

	for _ in 1 2 3; do
		rm -rf night && mkdir night
		busy fork 10 &
		measure recorder $ours --watch=1 --count 10 --frequency 97 --save night
		wait
		measure recorder.perf $record -F 97 --switch-output=1s -o night/perf.data busy fork 10
	done
	row 'CPU time of the recorder, for ten intervals of a fork storm' ms "$(median recorder 2)" "$(median recorder.perf 2)"
	row 'Peak memory for that' MiB "$(median recorder 3)" "$(median recorder.perf 3)"

	busy fork 1000 &
	for count in 100 1000; do
		measure long$count $ours --watch=0.1 --count $count --keep 50 --frequency 97 --save night
	done
	kill $!
	row 'Peak memory for 1,000 intervals of it, beside 100' MiB "$(median long1000 3)" "$(median long100 3)"
	exit
fi

# Both record the same run, until that has about 400,000 waits.
seconds=$(awk "BEGIN { print 400000 * ($(median switch.perf 1) + $(extra switch)) / 1e6 }")
$guard $switches -m 16M -o waits.data $ours --waits --save waits --only-command --run taskset 1 stall pingpong $seconds >rounds 2>log
for _ in 1 2 3 4 5; do
	measure waited $ours waits --waits
	measure waited.perf perf report -i waits.data --stdio -g none --sort sym --children
done
row "The file, of $((2 * $(cat rounds))) waits" KB "$(wc -c <waits) / 1000" "$(wc -c <waits.data) / 1000"
row 'The table from that file' ms "$(median waited 1)" "$(median waited.perf 1)"
