#!/bin/sh
# In a guest: which container, process, system call and moment; and the recorder.
. tests/guest/guest-lib.sh
depends_on_timing
mount_cgroups

# leaders ARGUMENT...: the groups with over 15% of the ticks.
leaders() {
	readprofile --format csv "$@" | awk -F, 'NR > 1 && $3 > 15 { print $1 }' | sort | xargs
}

mkdir /sys/fs/cgroup/old
# shellcheck disable=SC2016 # it is for that shell to expand
readprofile --save two --frequency 1201 --run perf record -q -a -o perf.data --all-cgroups -e cpu-clock:k -F 997 --no-bpf-event -B -N sh -c '
	in-cgroup old busy threads 3 & echo $! >pid
	mkdir /sys/fs/cgroup/new; in-cgroup new dd if=/dev/urandom of=/dev/null bs=64k 2>/dev/null & sleep 2; kill $!; wait
	rmdir /sys/fs/cgroup/new'
matches 'cgroups, also one that came and went' "$(leaders two --by cgroup)" '*/new /old'
matches 'a process has its threads together' "$(leaders two --by pid)" "*$(cat pid) threads*"
same 'system calls have their plain names' 'getrandom read' "$(leaders two --by entry)"
same '--cgroup chooses' dd "$(leaders two --by task --cgroup new)"
same 'and so does --pid' /old "$(leaders two --by cgroup --pid "$(cat pid)")"
same 'the groups of every kind add up to one total' 1 "$(for kind in task cpu module pid cgroup entry time; do
	readprofile two --by $kind --format csv | awk -F, 'NR > 1 { sum += $2 } END { print sum }'
done | sort -u | wc -l)"
near "the cgroups' ratio is perf's" 12 \
	"$(perf report -q --stdio --sort cgroup -n 2>/dev/null | awk '{ n[$3] = $2 } END { print n["/old"] / n["/new"] }')" \
	"$(readprofile two --by cgroup --format csv | awk -F, '{ n[$1] = $2 } END { print n["/old"] / n["/new"] }')"
near "and the processes'" 12 \
	"$(perf report -q --stdio --sort pid -n 2>/dev/null | awk '/:second/ { a = $2 }; /:dd/ { b = $2 } END { print a / b }')" \
	"$(readprofile two --by pid --format csv | awk -F, '$1 ~ "threads" { a = $2 }; $1 ~ "dd" { b = $2 } END { print a / b }')"

readprofile --save spike --run sh -c 'sleep 3; busy threads 0.3; sleep 3'
range=$(readprofile spike --top | sed -n 's/.*--time \([0-9.-]*[0-9]\).*/\1/p')
same 'the footer points at a spike' 'second thread' "$(leaders spike --by task --time "$range")"

mkdir night
for moment in 1.3 1.47 1.61; do
	ENDINGS='' readprofile --watch=0.05 --save night &
	sleep $moment
	kill -KILL $!
	wait $! 2>/dev/null
done
holds 'a recorder that is killed leaves only whole captures' sh -c 'cd night && ls -A | xargs readprofile -J'
rm night/*
readprofile --watch=0.5 --count 10 --save night &
sleep 3.5
busy threads 0.4
wait
readprofile night -J >report
same 'its intervals are one run' 1 "$(member runs <report)"
near 'without a gap' 3 5 "$(member seconds <report)"
range=$(readprofile night --by time --top=1 --format csv | sed -n '2s/,.*//p')
same '--by time finds a spike in a folder, and --time shows it' 'second thread' "$(leaders night --by task --time "$range")"
readprofile night --time 0.5-1.5 --save quiet 2>err
matches 'and --diff sets it against a quiet stretch' "$(readprofile night --time "$range" --diff quiet --top=1)" '*chacha_permute*'

mkdir small && mount -t tmpfs -o size=64k tmpfs small
dd if=/dev/zero of=small/filler bs=4k 2>/dev/null
(sleep 2.5 && rm small/filler) &
attempt readprofile --watch=0.5 --count 8 --save small
matches 'a full disk costs intervals, and recording goes on' "$status $(head -n 1 err) $(readprofile small -J | member runs)" '1 *No space left*goes on 1'
umount small
