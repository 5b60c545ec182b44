#!/bin/sh
# Unpacks what a guest needs from Debian's packages: its kernel, some modules, and busybox.
#   fetch.sh GUEST FOLDER
set -eu

guest=$1 folder=$2
case $guest in
6.1 | 6.12) architecture=amd64 pattern="^linux-image-$guest\.[0-9+deb.-]*-amd64$" ;;
arm64) architecture=arm64 pattern='^linux-image-6\.12\.[0-9+deb.-]*-cloud-arm64$' ;;
armhf) architecture=armhf pattern='^linux-image-6\.12\.[0-9+deb.-]*-armmp$' ;;
s390x) architecture=s390x pattern='^linux-image-6\.1\.[0-9+deb.-]*-s390x$' ;;
*) echo "fetch.sh: there is no guest called $guest" >&2 && exit 1 ;;
esac

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/lists/partial" "$work/cache" "$folder"
folder=$(cd "$folder" && pwd)
cd "$work"

# Lists of our own, so that the machine's apt learns of no other architecture.
set -- -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture" \
	-o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache" -o Dir::State::Status=/dev/null \
	-o APT::Sandbox::User=root
apt-get "$@" -qq update
package=$(apt-cache "$@" pkgnames linux-image- | grep "$pattern" | sort -V | tail -n 1)
[ -n "$package" ] || { echo "fetch.sh: apt knows no kernel for $guest" >&2 && exit 1; }
apt-get "$@" -qq download "$package" busybox-static
for file in *.deb; do
	dpkg-deb -x "$file" root
done

for module in af_alg algif_hash wp512 brd crc16 crc32c_generic mbcache jbd2 ext4; do
	file=$(find root -name "$module.ko*")
	[ -z "$file" ] || xz -dcf "$file" >"$folder/$module.ko"
done
find root -path '*/bin/busybox' -exec cp {} "$folder" \;
cp root/boot/System.map-* "$folder/System.map.stub"
cp root/boot/vmlinuz-* "$folder/vmlinuz"
