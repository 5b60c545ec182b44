#!/bin/sh
# Boots a Debian kernel under QEMU, runs a script there as root, and prints what it printed:
#   boot.sh 6.1|6.12 SCRIPT [KERNEL-ARGUMENT...]
# build/guest holds the programs for it. The kernels are downloaded on first use, into KERNELS.
set -eu

series=$1 job=$2
shift 2
kernel=${KERNELS:-build/kernels}/$series
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/root

fetch_kernel() {
	package=$(apt-cache pkgnames "linux-image-$series." | grep -- '-cloud-amd64$' | sort -V | tail -n 1)
	[ -n "$package" ] || { echo "boot.sh: apt knows no $series cloud kernel" >&2 && exit 1; }
	(cd "$work" && apt-get -qq -o APT::Sandbox::User=root download "$package")
	dpkg-deb -x "$work"/*.deb "$work/package"
	mkdir -p "$kernel"
	for module in af_alg algif_hash wp512; do
		find "$work/package" -name "$module.ko*" -exec xz -dcf {} + >"$kernel/$module.ko"
	done
	cp "$work"/package/boot/System.map-* "$kernel/System.map.stub"
	cp "$work"/package/boot/vmlinuz-* "$kernel/vmlinuz"
}

# Puts a program of the host's into the guest, with its libraries.
borrow() {
	cp "$1" "$root/usr/local/bin/$2"
	ldd "$1" | grep -o '/[^ ]*' | xargs cp -L --parents -t "$root"
}

[ -f "$kernel/vmlinuz" ] || fetch_kernel
mkdir -p "$root/bin" "$root/usr/local/bin" "$root/kernel" "$root/src/tests"
cp "$(command -v busybox)" "$root/bin"
cp build/guest/readprofile build/guest/tests/tools/mkprofile build/guest/tests/tools/plain-read \
	build/guest/tests/guest/hash "$root/usr/local/bin"
cp "$kernel"/*.ko "$kernel/System.map.stub" "$root/kernel"
as -o "$work/kernel.o" tests/command/kernel.s
ld -e entry -o "$root/kernel/vmlinux" "$work/kernel.o"
cp -R readprofile.8 System.map-samples "$root/src"
cp -R tests/lib.sh tests/guest "$root/src/tests"
cp tests/guest/init "$root"
cp "$job" "$root/job"
borrow "$(command -v tmux)" tmux
borrow /usr/sbin/readprofile util-linux
cp -RL --parents /usr/lib/locale/C.utf8 /lib/terminfo/s /lib/terminfo/t "$root"
(cd "$root" && find . | cpio --quiet -o -H newc -R 0:0) >"$work/initrd"

timeout 1200 qemu-system-x86_64 -accel tcg -m 768 -nic none -display none -monitor none -no-reboot \
	-serial "file:$work/console" -serial "file:$work/output" -kernel "$kernel/vmlinuz" \
	-initrd "$work/initrd" -append "console=ttyS0 quiet panic=-1 $*" || true

sed '/^guest status/d' "$work/output"
if ! grep -qx 'guest status 0' "$work/output"; then
	cat "$work/console" >&2
	exit 1
fi
