#!/bin/sh
# In a guest: --diff on real runs.
. tests/guest/guest-lib.sh
depends_on_timing

draw='dd if=/dev/urandom of=/dev/null bs=64k status=none'

# Runs take turns, so that a drift of the emulator's speed hits all alike. Two samplers watch the
# shorter one at once.
# shellcheck disable=SC2086 # the command is several words
for run in 1 2 3 4; do
	readprofile --save slow$run --frequency 250 --run readprofile --save once$run --run $draw count=1500
	readprofile --save twice$run --run $draw count=3000
done
set -- --task dd --diff once1 --diff once2 --diff once3 --diff once4
readprofile twice? "$@" -J --top=1 >report
same 'twice the work is slower' '"slower"' "$(member verdict <report)"
near 'by about 100%' 50 100 "$(member change_percent <report)"
near 'which is what the clock says' 15 \
	"$(awk "BEGIN { print $(readprofile twice? -J | member seconds) / $(readprofile once? -J | member seconds) }")" \
	"$(awk "BEGIN { print 1 + $(member change_percent <report) / 100 }")"
matches 'in the function that does it' "$(cat report)" '*"name": "chacha_permute"*'
readprofile slow? "$@" -J >report
same '250 Hz against 997 Hz compares time' '"time"' "$(member compared <report)"
near 'and agrees' 15 "$(member base_ms <report)" "$(member ms <report)"
