#!/bin/sh
# In a guest: --waits puts the cause of a stall in its first three rows, and gets the time right.
. tests/guest/guest-lib.sh
depends_on_timing

refuses 'without tracefs, the whole machine gets the mount command' 'mount -t tracefs' --waits --duration 1
leads 'but a command works' 'waiting *futex' --only-command --run stall futex 1
mount_tracefs
mount_ext4
throttle_disk

cd disk || exit
leads 'fsync on a throttled disk' 'blocked *(jbd2_log_wait_commit|folio_wait_bit)' --run in-cgroup slow stall fsync 2
matches 'without --waits, such a run names the option' "$(readprofile --top --run in-cgroup slow stall fsync 1)" '*--waits*'
leads mmap_lock 'blocked *(vm_mmap_pgoff|__vm_munmap|__mm_populate)' --run stall mmap 2
leads "a directory's rwsem" 'blocked *(path_openat|open_last_lookups|do_unlinkat)' --run stall directory 2
cd ..
leads 'a futex convoy' 'sleeping *futex' --only-command --run stall futex 2
mkdir /sys/fs/cgroup/capped && echo '20000 100000' >/sys/fs/cgroup/capped/cpu.max
leads 'a task under cpu.max' 'preempted *[*]preempted' --run in-cgroup capped busy threads 2

fsfreeze --freeze disk
touch disk/frozen &
sleep 0.5
leads 'a task that was frozen before the run' 'blocked *(percpu_rwsem_wait|mnt_want_write)' --duration 1
readprofile --waits -J --task touch --watch=0.5 --count 3 >report
near 'it waits for all of each interval' 2 "$(sed -n 2p report | member seconds | awk '{ print $1 * 1000 }')" "$(sed -n 2p report | member wait_ms)"
same 'and counts once' '1 0 0' "$(while read -r line; do echo "$line" | member waits; done <report | xargs)"
fsfreeze --unfreeze disk
wait
umount disk

readprofile --waits --save nap --only-command --run stall nap 2
near 'a known sleep is right' 2 2000 "$(readprofile nap --waits -J --symbol '*nanosleep*' | member wait_ms)"
readprofile nap -J >report
near "a thread's CPU time and waits make up the elapsed time" 5 "$(member seconds <report)" \
	"$(readprofile nap --waits --format folded | awk "{ sum += \$NF } END { print sum / 1e6 + $(member kernel <report) + $(member user <report) }")"
same "a parent's wait for its child is left out" '' \
	"$(readprofile --waits --format folded --only-command --run sh -c 'sleep 0.3; exit' | grep do_wait)"
