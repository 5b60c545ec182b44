#!/bin/sh
# In a guest with profiling on: --save, also when it cannot finish.
. tests/guest/lib.sh

readprofile --save capture --run sh -c 'timeout 2 dd if=/dev/urandom of=/dev/null bs=64k; exit 0' 2>/dev/null
readprofile capture >report
same 'a saved interval reads with its own map' chacha_permute "$(busiest <report)"
same 'both files are private' '600 600' "$(stat -c %a capture capture.map | xargs)"
same 'util-linux reads the pair' "$(grep chacha_permute report)" \
	"$(util-linux -p capture -m capture.map | grep chacha_permute)"
make_demo
matches "another machine's capture reads here" "$(readprofile demo)" '* chacha_permute *'

mkdir disk
mount -t tmpfs -o size=$(($(cat capture capture.map | wc -c) + 1048576)) tmpfs disk
cp capture capture.map disk
refuses 'saving onto a full file system' 'No space left' --save disk/capture
same 'leaves the earlier capture, and nothing else' 'capture capture.map' "$(find disk -type f | cut -d/ -f2 | sort | xargs)"
prints 'intact' "$(cat report)" disk/capture
umount disk

# Killed while it writes the profile, and again while it writes the map.
for stage in 0 1; do
	for _ in $(seq 20); do
		cp capture killed
		cp capture.map killed.map
		readprofile --save killed &
		until [ -s ".readprofile-$!-$stage" ] || ! kill -0 $! 2>/dev/null; do :; done
		kill -KILL $! 2>/dev/null
		wait $! 2>/dev/null
		[ -e ".readprofile-$!-1" ] && break
	done
	holds "a save was killed at stage $stage" test -s ".readprofile-$!-$stage"
	prints 'and left the earlier capture intact' "$(cat report)" killed
done

make_small
refuses "saving beside another kernel's map" 'small.map: another build' --save small
gives 'leaves that capture intact' "$small_rows" small
