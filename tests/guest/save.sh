#!/bin/sh
# In a guest with profiling on: --save and --output-file of the buffer, also when they cannot finish.
. tests/guest/guest-lib.sh
depends_on_timing

readprofile /proc/profile --save capture --run sh -c 'timeout 2 dd if=/dev/urandom of=/dev/null bs=64k; exit 0' 2>/dev/null
readprofile capture >report
same 'a saved interval reads by itself' chacha_permute "$(busiest <report)"
same "it is one file, with the umask's mode" 'capture 644' "$(stat -c '%n %a' capture*)"
same 'without an address' '' "$(grep ffffffff capture)"
matches 'and with its origin' "$(readprofile capture -J)" \
	"*\"source\": \"buffer\", \"mode\": \"cpu\"*\"command\": \"sh\", \"release\": \"$(uname -r)\", \"build_id\": \"[0-9a-f]*\"seconds\": 2.*\"cpus\": 2, \"tick_ns\": 4000000,*"
matches 'the running map gives it addresses' "$(readprofile capture -m /proc/kallsyms -v)" '*ffffffff* chacha_permute *'
make_demo
matches "another machine's pair reads here" "$(readprofile demo)" '* chacha_permute *'

readprofile --save snapshot
random_bytes 1
matches 'a snapshot can be subtracted' "$(readprofile --since snapshot --top=1)" '* ticks in [1-9].* s,*chacha_permute*'
sed 's/^boot .*/boot another/' snapshot | seal >stranger
refuses 'but not one of another boot' 'stranger: its boot is another, but that of /proc/profile is' --since stranger

stext=$(awk '$3 == "_stext" { print $1 }' /proc/kallsyms)
for options in -v -J '--format svg' '--format callgrind' --top; do
	rm -f file
	# shellcheck disable=SC2086 # they are several words
	readprofile $options --output-file file
	echo "$options:$(stat -c %a file):$(grep -c -m 1 "${stext%????????}" file)"
done >modes
same 'a file is private if it has live addresses' '-v:600:1 -J:600:1 --format svg:644:0 --format callgrind:644:0 --top:644:0' "$(xargs <modes)"

echo mine >owned
chown user owned
readprofile --save owned
same "a file that is replaced keeps its owner" user "$(stat -c %U owned)"
chmod 666 capture
fails 'or is left alone' 'capture: cannot replace it and keep its owner' as_user readprofile snapshot --save capture

mkdir disk
mount -t tmpfs -o size=$(($(wc -c <capture) + 1)) tmpfs disk
cp capture disk
refuses 'saving onto a full file system' 'No space left' --save disk/capture
same 'leaves the earlier capture, and nothing else' disk/capture "$(find disk -type f)"
prints 'intact' "$(cat report)" disk/capture
umount disk
