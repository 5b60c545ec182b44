#!/bin/sh
# Boots a Debian kernel under QEMU with two CPUs, runs a script there as root, and prints what it
# printed:
#   boot.sh 6.1|6.12|arm64|armhf|s390x SCRIPT [KERNEL-ARGUMENT...]
# build/guest, or build/guest-ARCHITECTURE, holds the programs for it. The kernels are downloaded
# on first use, into KERNELS. BORROW names more of the host's programs for an amd64 guest.
set -eu

guest=$1 job=$2
shift 2
kernel=${KERNELS:-build/kernels}/$guest
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/root

build=build/guest-$guest
case $guest in
arm64) qemu='qemu-system-aarch64 -M virt -cpu cortex-a57' console=ttyAMA0 ;;
armhf) qemu='qemu-system-arm -M virt -cpu cortex-a15' console=ttyAMA0 ;;
s390x) qemu='qemu-system-s390x -M s390-ccw-virtio' console=ttysclp0 ;;
*) qemu=qemu-system-x86_64 console=ttyS0 build=build/guest ;;
esac

# Puts a program of the host's into the guest, with its libraries and the list of where they are.
borrow() {
	cp "$1" "$root/usr/local/bin/$2"
	ldd "$1" | grep -o '/[^ ]*' | xargs cp -L --parents -t "$root" /etc/ld.so.cache
}

add_native_tools() {
	as -o "$work/kernel.o" tests/command/kernel.s
	ld -e entry -o "$root/kernel/vmlinux" "$work/kernel.o"
	borrow /usr/sbin/readprofile util-linux
	for program in tmux cksum ${BORROW:-}; do
		borrow "$(command -v "$program")" "$program"
	done
	cp -RL --parents /usr/lib/locale/C.utf8 /lib/terminfo/s /lib/terminfo/t "$root"
	borrow "$(command -v unshare)" host-unshare
}

[ -f "$kernel/vmlinuz" ] || sh tests/guest/fetch.sh "$guest" "$kernel" >&2
mkdir -p "$root/bin" "$root/usr/local/bin" "$root/kernel" "$root/src/tests"
cp "$kernel/busybox" "$root/bin"
cp "$build/readprofile" "$build/tests/tools/mkprofile" "$build/tests/tools/plain-read" \
	"$build/tests/tools/cost" "$build/tests/tools/own-tasks" "$build/tests/guest/busy" \
	"$build/tests/guest/stall" tests/guest/in-cgroup "$root/usr/local/bin"
/sbin/mkfs.ext4 -q -b 4096 -E lazy_itable_init=0,lazy_journal_init=0 "$work/ext4" 64M >/dev/null
gzip -1 <"$work/ext4" >"$root/kernel/ext4.gz"
cp "$kernel"/*.ko "$kernel/System.map.stub" "$root/kernel"
cp -R README.md readprofile.8 System.map-samples "$root/src"
cp -R tests/lib.sh tests/guest "$root/src/tests"
cp tests/guest/init "$root"
cp "$job" "$root/job"
[ "$build" != build/guest ] || add_native_tools
(cd "$root" && find . | cpio --quiet -o -H newc -R 0:0) >"$work/initrd"

# QEMU 7.2 can crash an x86 kernel in two ways: one CPU misses the other's patching of code and meets
# a stale int3, or an interrupt just after cmpxchg16b finds reserved bits set in the flags.
emulator_fault='int3: 0000|EFLAGS: ([^0]|0[^0]|00[^0-3])'
for attempt in 1 2 3 4; do
	# shellcheck disable=SC2086 # the emulator has arguments
	timeout 1800 $qemu -accel tcg -smp 2 -m 1024 -nic none -display none -monitor none -no-reboot \
		-serial "file:$work/console" -kernel "$kernel/vmlinuz" -initrd "$work/initrd" \
		-append "console=$console quiet panic=-1 oops=panic $*" || true
	grep -aqE "$emulator_fault" "$work/console" || break
	echo "boot.sh: a fault of QEMU's crashed the guest, in attempt $attempt" >&2
done

tr -d '\r' <"$work/console" >"$work/output"
sed '1,/guest begins$/d; /^guest status/,$d' "$work/output"
if ! grep -qx 'guest status 0' "$work/output"; then
	tail -n 40 "$work/output" >&2
	exit 1
fi
