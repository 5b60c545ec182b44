#!/bin/sh
# In a guest of another architecture: a short run of the sampler.
. tests/guest/guest-lib.sh
depends_on_timing
load_modules af_alg algif_hash wp512

readprofile --save run --top --run busy hash 2 >screen
matches 'the screen names the function, its module and the task' "$(cat screen)" '* wp512_process_buffer [[]wp512] *Tasks: hash [5-9]*'
matches 'a stack leads from the system call into the module' \
	"$(readprofile run --format folded --symbol wp512_process_buffer | sort -k2nr | head -n 1)" \
	'hash;*vfs_write;*hash_sendmsg;*wp512_process_buffer [0-9]*'
same 'no leaf is its own caller' '' "$(readprofile run --format folded | grep 'wp512_process_buffer;wp512_process_buffer')"
readprofile -J --duration 1 >report
holds 'an idle machine has next to no ticks' test "$(member total <report)" -lt 150
near 'and is idle' 25 "$(member cpus <report)" "$(member idle <report)"

mount_tracefs
mount_ext4

# In its first five minutes, a 32-bit kernel crashes when version 2 of cgroups throttles a disk.
mount -t cgroup -o blkio cgroup /sys/fs/cgroup
mkdir /sys/fs/cgroup/slow
echo "$(cat /sys/block/ram0/dev) 50" >/sys/fs/cgroup/slow/blkio.throttle.write_iops_device
cd disk || exit
leads 'fsync on a throttled disk' 'blocked *(jbd2_log_wait_commit|folio_wait_bit)' --save ../waits --run in-cgroup slow stall fsync 2
cd ..

# On arm a tail call takes the call's frame, and do_fsync also serves fdatasync.
matches 'and its entry is that system call' "$(readprofile waits --waits --by entry --task fsync --top=1)" '*[ _]fsync  *'
umount disk
rmmod ext4 brd 2>/dev/null

if [ "$(uname -m)" = aarch64 ]; then
	matches 'cycles' "$(readprofile --top=1 --event cycles --only-command --run busy hash 2)" \
		'*sampler every 2000003 cycles* wp512_process_buffer [[]wp512] *'
	readprofile -J --top=1 --event cycles --run sh -c \
		'head -n 1 /proc/stat >times; busy hash 3; head -n 1 /proc/stat >>times' >report
	matches 'for the whole machine a tick has no length' "$(cat report)" '*"tick_ns": null*wp512_process_buffer*'
	near 'and the time is that of /proc/stat' 15 \
		"$(awk '{ kernel = $4 + $7 + $8 - kernel } END { print kernel / 100 }' times)" "$(member kernel <report)"
else
	refuses 'cycles' 'no counter of cycles' --event cycles --duration 1
fi
