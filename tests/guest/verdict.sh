#!/bin/sh
# In a guest: --diff on real runs.
. tests/guest/lib.sh

# draw NAME BLOCKS OPTION...
draw() {
	file=$1 blocks=$2
	shift 2
	readprofile --save "$file" "$@" --run dd if=/dev/urandom of=/dev/null bs=64k count="$blocks" 2>/dev/null
}

# Runs take turns, so that a drift of the emulator's speed hits all alike.
for run in 1 2 3 4; do
	draw once$run 1500
	draw twice$run 3000
	draw slow$run 1500 --frequency 250
done
set -- --diff once1 --diff once2 --diff once3 --diff once4
readprofile twice? "$@" -J --top=1 >report
same 'twice the work is slower' '"slower"' "$(member verdict <report)"
near 'by about 100%' 30 100 "$(member change_percent <report)"
matches 'in the function that does it' "$(cat report)" '*"name": "chacha_permute"*'
readprofile slow? "$@" -J >report
same '250 Hz against 997 Hz compares time' '"time"' "$(member compared <report)"
near 'and agrees' 20 "$(member base_ms <report)" "$(member ms <report)"
