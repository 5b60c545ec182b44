#!/bin/sh
# In a guest: time that is easy to miss is sampled, or else named, and never gives a false verdict.
. tests/guest/guest-lib.sh
depends_on_timing

seen_ms() {
	readprofile "$1" -J >report
	awk "BEGIN { print $(member total <report) * $(member tick_ns <report) / 1e6 }"
}

readprofile --save short --frequency 251 --only-command --run time -o spent -f '%S %U' stall processes 600

# The kernel charges a process that no timer tick has hit to user time, so its system time is too low.
read -r system user <spent
holds "short processes: the ticks are rusage's system time" \
	awk -v seen="$(seen_ms short)" "BEGIN { print seen, $system, $user; exit !(seen > 800 * $system && seen < 1200 * ($system + $user)) }"
same 'from whole CPUs' '"per-cpu"' "$(member method <report)"
holds 'with their exits' test "$(readprofile short --callers do_exit -J | member inclusive)" -gt $(($(member total <report) / 10))
own-tasks readprofile --save per-task --frequency 251 --only-command --run stall jobs 1500
matches 'per-task events name what they miss' "$(readprofile per-task --top)" '*of which missing*'
refuses 'and the two methods do not add up' 'per-task' short per-task

for run in 1 2 3; do
	for way in inline jobs; do
		readprofile --save $way$run --only-command --run stall $way 1500
		own-tasks readprofile --save own-$way$run --frequency 200 --only-command --run stall $way 1500 2>err
	done
	attempt readprofile --save failed$run --only-command --run stall
done
matches 'a thread for each job takes more time' "$(readprofile jobs? --diff 'inline?' -J | member change_percent)" '[1-9]*'
readprofile own-jobs? --diff 'own-inline?' -J >report
holds 'and never faster to per-task events' test "$(member verdict <report)" != '"faster"'
same 'runs that failed get no verdict' null "$(readprofile failed? --diff 'inline?' -J | member verdict)"

holds 'a time namespace' test "$(host-unshare -T --monotonic 1000 readprofile -J --run busy threads 1 | member total)" -gt 500
cp "$(command -v busy)" setgid && chgrp 1000 setgid && chmod g+s setgid
holds 'a setgid command' test "$(readprofile -J --only-command --run ./setgid threads 1 | member total)" -gt 500
stall jobs 1000000 &
holds 'threads that are born while --pid starts' test "$(readprofile -J --pid $! --duration 1 | member total)" -gt 400
same 'and nothing of other processes' jobs "$(readprofile --by task --format csv --pid $! --run busy fork 1 | sed 1d | cut -d, -f1 | grep -v exited)"
kill $!

echo 3 >/proc/sys/kernel/perf_event_max_stack
matches 'stacks that the kernel has cut say so' "$(readprofile --by entry --top=1 --format csv --run busy threads 0.5)" '*[*]truncated[*],*'
echo 127 >/proc/sys/kernel/perf_event_max_stack

readprofile -J --run busy threads 2 >report
near "the machine's times add up to CPUs times seconds" 0.1 "$(awk "BEGIN { print 2 * $(member seconds <report) }")" \
	"$(for part in kernel user idle steal guest unaccounted; do member $part <report; done | awk '{ sum += $1 } END { print sum }')"
