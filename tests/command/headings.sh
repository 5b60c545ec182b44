#!/bin/sh
# What a report says about time that it has no rows for.
. tests/lib.sh

# says NAME GLOB TICKS ORIGIN-LINE...: the table of a run of 1 s has that in it.
says() {
	name=$1 expected=$2 ticks=$3
	shift 3
	echo "t 0 $ticks entry;work 10 / 0" | labelled run 0 10 100 "kernel_ns ${ticks}000000" "$@"
	matches "$name" "$(COLUMNS=200 readprofile run --top)" "*$expected*"
}
says 'an idle machine' 'Few ticks: the CPUs were idle' 19 'user_ns 0'
says 'work in user space' 'Few ticks: the work was in user space' 19 'user_ns 21000000'
says 'guests' 'guest 0.50 s*the time went to virtual machines' 3 'user_ns 0' 'fact guest_ns 500000000'
says 'a machine that was stopped' 'unaccounted 0.90 s*much of the time is unaccounted' 3 'fact unaccounted_ns 900000000'
says 'a run that was too short' 'too short for this frequency' 3 'duration_ns 19000000'
says 'a command that failed' 'exit status 2*the command failed at once' 3 'duration_ns 19000000' 'fact status 2'
says 'enough ticks need no reason' 'UTC

TICKS' 20 'user_ns 0'
says 'parts of a time, if they matter' 'kernel 0.40 s (of which softirq 0.02 s), user 0.10 s, idle 1.50 s (of which iowait 0.30 s), steal 0.01 s of 2 CPUs' \
	400 'user_ns 100000000' 'idle_ns 1500000000' 'cpus 2' 'fact irq_ns 19000000' 'fact softirq_ns 20000000' \
	'fact iowait_ns 300000000' 'fact steal_ns 10000000'
matches 'I/O waits point at --waits' "$(readprofile run --top)" '*Tasks waited for I/O while CPUs were idle: measure with --waits*'
says 'so does a command that mostly waited' 'The command waited for 60% of the time: --waits shows where' 100 \
	'fact command_cpu_ns 400000000' 'fact switches 9'
says 'and so do processes' 'some processes only*The processes waited for 70%' 100 'scope processes' 'user_ns 200000000'
says 'a run that was cut short' 'cut short' 100 'fact cut_short 1'
says 'losses' '1 sample lost, 30 samples throttled, 2 without callers*[*]missing[*] is kernel time without ticks: samples were lost' \
	100 'lost 1' 'throttled 30' 'shortened 2' 'missing 40'
says 'a late timer' 'of which missing 0.04 s*the timer came late' 100 'lost 1' 'missing 40' 'fact unaccounted_ns 70000000'

readprofile run >out 2>err
same 'a format without a heading says it on standard error' \
	'readprofile: unaccounted 0.07 s (CPU time that no sample saw, and that is in no row), 1 sample lost
about 40 ticks of kernel time (29%) are missing' "$(cut -d: -f1,2 err | sed '2s/:.*//')"
readprofile run --task t -J >json
same 'nobody knows whose the missing time is, so for a part it is unaccounted' 'null 0.1100' \
	"$(member missing <json) $(member unaccounted <json)"

echo 't 0 5 entry;work 10 / 0' | labelled plain 0 10 100
echo 't 0 5 entry;work 10 / 0' | labelled failed 0 10 100 'lost 5' 'fact status 3'
for files in 'plain failed' 'failed plain'; do
	# shellcheck disable=SC2086 # they are two words
	readprofile $files -J >json
	same "the sum of $files keeps what only one knows" '5 3' "$(member lost <json) $(member status <json)"
done

echo 't 0 100 entry' | sampled old 'duration_ns 1000000000' 'cpus 2' 'kernel_ns 100000000' 'user_ns 0' 'idle_ns 900000000'
same "format 1's unaccounted time is worked out" 1.0000 "$(readprofile old -J | member unaccounted)"
echo 't 0 100 entry' | sampled old 'scope command' 'kernel_ns 100000000' 'unsampled_ns 50000000'
same 'also for chosen processes' '0.0500 "per-task"' "$(readprofile old -J | member unaccounted) $(readprofile old -J | member method)"
