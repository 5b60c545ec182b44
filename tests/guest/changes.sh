#!/bin/sh
# In a guest with none of the test's modules yet: what comes and goes while the sampler runs.
. tests/guest/guest-lib.sh
depends_on_timing
load_modules af_alg algif_hash

# shares NAME EXPECTED ARGUMENT...: the modules with over a tenth of the ticks.
shares() {
	name=$1 expected=$2
	shift 2
	same "$name" "$expected" \
		"$(readprofile --by module --format csv "$@" | awk -F, 'NR > 1 && $3 > 10 && $1 != "kernel" { print $1 }' | xargs)"
}
shares 'a module that is loaded during the run' wp512 --run sh -c 'insmod /kernel/wp512.ko; busy hash 2'
shares 'one that is unloaded' wp512 --run sh -c 'busy hash 1.5; sleep 0.3; rmmod wp512; sleep 0.3'
shares 'one that comes and goes, twice' wp512 --save twice --run sh -c \
	'for i in 1 2; do insmod /kernel/wp512.ko; busy hash 2; sleep 0.3; rmmod wp512; done'
same 'and is one module' 1 "$(readprofile twice | grep -c ' wp512_process_buffer ')"
same 'the reading of its symbols is in no row' 0 \
	"$(readprofile twice --format folded --task readprofile --symbol 'kallsyms_*' 2>/dev/null | grep -c .)"

matches 'a BPF program that is loaded during the run' "$(readprofile --top=1 --run busy bpf 1)" '* bpf_prog_*_spinner [[]bpf]*'
shares 'also with --only-command' bpf --only-command --run busy bpf 1
busy bpf 600 &
other=$!
eventually grep -q spinner /proc/kallsyms
shares 'one that was there' bpf --duration 1
kill -STOP $other
shares 'a nameless filter beside it is unknown' '*unknown*' --run busy seccomp 1
kill -KILL $other

load_modules wp512
online=/sys/devices/system/cpu/cpu1/online

# sampled_again NAME COMMAND: after it, most of two seconds on the second CPU have ticks.
sampled_again() {
	readprofile --cpu 1 --task hash -J --run sh -c "$2; taskset 2 busy hash 2" >report
	holds "$1" test "$(member total <report)" -gt 1000
}
sampled_again 'a CPU that goes offline and comes back is sampled again' \
	"echo 0 >$online; sleep 0.5; echo 1 >$online"
sampled_again 'also if that is quick' "echo 0 >$online; echo 1 >$online"
echo 0 >$online
sampled_again 'and one that was offline at the start' "echo 1 >$online"

echo 0 >first
mount --bind first /sys/devices/system/cpu/online
sampled_again 'and one that a container hides' true
same 'which also counts among the CPUs' 2 "$(readprofile -J --duration 0.2 | member cpus)"
umount /sys/devices/system/cpu/online

workers=
for name in kworker/R-mm-x kworker/9:1-ev; do
	sh -c "printf $name >/proc/self/comm; while :; do read -r _ </proc/uptime; done" &
	workers="$workers $!"
	eventually grep -q kworker /proc/$!/comm
done
same "a rescuer keeps its queue's name, and a pool's worker does not" 'kworker/9:1 kworker/R-mm-x' \
	"$(readprofile --by task --top=2 --format csv --duration 1 | sed 1d | cut -d, -f1 | sort | xargs)"
# shellcheck disable=SC2086 # it is a list
kill $workers

# The command stops the reader, and is over before that can go on.
# shellcheck disable=SC2016 # it is for that shell to expand
readprofile -J --frequency 2000 --save stalled --run sh -c 'kill -STOP $PPID; busy hash 4; kill -CONT $PPID' >report
holds 'a stalled reader counts what it lost, to the last' test "$(member lost <report)" -gt 4000
matches 'the table says so' "$(readprofile stalled --top)" '* samples lost*'
matches 'and so does the classic report' "$(readprofile stalled 2>&1 >/dev/null)" '* samples lost*'

echo 250 >/proc/sys/kernel/perf_event_max_sample_rate
matches 'the default frequency is lowered to the limit' "$(readprofile --top --run busy hash 1)" '*sampler at 2[0-5][0-9] Hz*'
refuses 'a frequency above the limit' 'perf_event_max_sample_rate is 250' --frequency 500 --duration 1

# An idle CPU has no other timer that comes 100 times a second.
echo 1000 >/proc/sys/kernel/perf_event_max_sample_rate
taskset 1 readprofile --save idle --run sh -c 'for i in 1 2; do sleep 2; grep LOC: /proc/interrupts; done >timers'
holds 'an event that is throttled on an idle CPU does not stay off' \
	test "$(awk '{ count = $3 - count } END { print count }' timers)" -ge 400
echo 100000 >/proc/sys/kernel/perf_event_max_sample_rate

matches 'throttled samples are counted' \
	"$(readprofile --top --run sh -c 'echo 250 >/proc/sys/kernel/perf_event_max_sample_rate; busy hash 1' | xargs)" \
	'* [1-9][0-9][0-9]* samples throttled*'
echo 100000 >/proc/sys/kernel/perf_event_max_sample_rate

readprofile --watch=0.5 --count 4 --task readprofile --format csv --sort inclusive >frames
same '--watch does not read kallsyms again' '' "$(grep kallsyms frames)"
