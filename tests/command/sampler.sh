#!/bin/sh
# The real sampler, where this user may use it, on nothing but the test's own commands.
. tests/lib.sh

if ! own-tasks true 2>err; then
	echo "skip the real sampler: events on whole CPUs cannot be refused here: $(head -n 1 err)"
	exit
fi
attempt own-tasks readprofile --only-command --run true
if [ "$status" = 1 ] && grep -q 'cannot sample' err; then
	echo "skip the real sampler: $(head -n 1 err)"
	exit
fi

own-tasks readprofile --save zeroes --frequency 2000 --only-command --run cost spent dd if=/dev/zero of=/dev/null bs=1M count=20000 2>err
matches 'a command is sampled, with its stacks' "$(readprofile zeroes --format folded)" '*dd;*;vfs_read;*'
near 'its ticks are the time that the kernel has charged it' 50 "$(cut -d' ' -f2 spent)" \
	"$(readprofile zeroes -J | member total | awk '{ print $1 / 2 }')"
matches "the library's example samples itself" "$(own-tasks own-calls)" '* > *getrandom*'
# shellcheck disable=SC2016 # it is for that shell to expand
matches 'time in tasks too short for a sample is owned up to' \
	"$(own-tasks readprofile --top --frequency 200 --only-command --run sh -c 'for i in $(seq 4000); do (:); done')" '*(of which missing *'
own-tasks readprofile --waits --save nap --only-command --run sh -c 'sleep 0.3; exit' 2>err
matches "a command's waits, without its wait for a child" "$(readprofile nap --waits --format folded | grep -e nanosleep -e do_wait)" \
	'sleep;*nanosleep* [1-9]?????'
sleep 100 &
sleeper=$!
for _ in $(seq 100); do
	grep -q '(sleep) S' /proc/$sleeper/stat && break
	sleep 0.1
done
own-tasks readprofile --waits -J --pid $sleeper --duration 0.2 >json
kill $sleeper
near 'a process that was waiting before is shown for the whole interval' 2 \
	"$(member seconds <json | awk '{ print $1 * 1000 }')" "$(member total_wait_ms <json)"
same 'and waits that are not saved take few ticks' 10309278 "$(member tick_ns <json)"
fails 'a name that the kernel lacks stops --run early' 'no function named' own-tasks readprofile \
	--annotate no_such_function --only-command --run echo started

# A fault may also hit a call that the sampler can do without, such as that for the build ID.
also_expected='77 127'
call=0 status=0
while [ "$status" != 77 ]; do
	call=$((call + 1))
	echo earlier >kept
	attempt env FAIL_AT=$call TMPDIR=. own-tasks faulty-readprofile --top --save kept --frequency 20 --only-command --run true
	case $status in
	0 | 77) grep -q '^end ' kept ;;
	1) grep -q '^readprofile: ' err && ! grep -q Sanitizer err && grep -q -e '^earlier' -e '^end ' kept ;;
	*) false ;;
	esac && [ -z "$(find . -name '.readprofile*')" ] && continue
	fail "a fault in the sampler: call $call" "status $status" "$(cat err)"
	exit
done
pass "the sampler survives $((call - 1)) faults"
