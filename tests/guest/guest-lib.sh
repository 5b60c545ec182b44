# shellcheck shell=sh
# What the guest's scripts share. They change the running kernel for good, so nowhere else.
if [ -z "$READPROFILE_GUEST" ]; then
	echo "$0: runs only in a guest: use make check-kernel" >&2
	exit 1
fi
. tests/lib.sh
chmod 777 .

# A workload of so many seconds, with chacha_permute on top.
random_bytes() {
	timeout "$1" dd if=/dev/urandom of=/dev/null bs=64k 2>/dev/null || true
}

as_user() {
	su user -c "PATH=$PATH $*"
}

# The busiest name of a classic report.
busiest() {
	grep -v ' total ' | sort -nr | awk 'NR == 1 { print $2 }'
}

# Whether a classic report has more of that workload than a stray tick from the kernel's own use.
has_workload() {
	awk '$2 == "chacha_permute" { ticks = $1 } END { print (ticks >= 10 ? "yes" : "no") }'
}

# eventually COMMAND...: waits up to a minute for it to succeed.
eventually() {
	for _ in $(seq 300); do
		"$@" && return
		sleep 0.2
	done
	return 1
}

# True once the process has its first snapshot and is waiting for the interval's end.
is_waiting() {
	grep -q -e poll -e sigtimedwait "/proc/$1/wchan"
}

load_modules() {
	for module; do
		[ ! -f "/kernel/$module.ko" ] || insmod "/kernel/$module.ko" 2>/dev/null
	done
}

# Mounts an ext4 in memory on the folder disk, with the file system as a module.
mount_ext4() {
	insmod /kernel/brd.ko rd_nr=1 rd_size=65536
	load_modules crc16 crc32c_generic mbcache jbd2 ext4
	gzip -dc </kernel/ext4.gz >/dev/ram0
	mkdir disk
	mount -t ext4 /dev/ram0 disk
}

mount_tracefs() {
	mount -t tracefs tracefs /sys/kernel/tracing
}

mount_cgroups() {
	[ -e /sys/fs/cgroup/cgroup.procs ] || mount -t cgroup2 cgroup2 /sys/fs/cgroup
	echo '+io +cpu' >/sys/fs/cgroup/cgroup.subtree_control
}

# Makes the cgroup "slow", which may write to that disk 50 times a second.
throttle_disk() {
	mount_cgroups
	mkdir /sys/fs/cgroup/slow
	echo "$(cat /sys/block/ram0/dev) wiops=50" >/sys/fs/cgroup/slow/io.max
}

# leads NAME REGEX ARGUMENT...: one of the first three rows of --waits matches.
leads() {
	name=$1 expected=$2
	shift 2
	readprofile --waits --top=3 "$@" >"$scratch/rows"
	if grep -qE "$expected" "$scratch/rows"; then pass "$name"; else fail "$name" "$(cat "$scratch/rows")"; fi
}
