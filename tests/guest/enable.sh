#!/bin/sh
# In a guest booted without profile=: turns profiling on.
. tests/guest/guest-lib.sh

refuses 'with profiling off, the message names --enable' '/proc/profile: *--enable'
refuses 'so does that of -r' '/proc/profile: *--enable' -r
refuses 'and that of an interval of the buffer' '/proc/profile: *--enable' /proc/profile --run touch started
holds 'which started nothing' test ! -e started
fails '--enable without root' 'needs root' as_user readprofile --enable
for junk in junk sleep,2 -1 2x schedule,,2 32; do
	refuses "--enable=$junk" 'is not' "--enable=$junk"
done
refuses '--enable with too large a shift' 'too large' --enable=31
same 'none of that turned it on' 0 "$(cat /sys/kernel/profiling)"

matches '--enable' "$(readprofile --enable)" '*now on*cpu mode at shift 2*until reboot*'
prints 'the step is 4' 4 -it
matches '--enable twice' "$(readprofile --enable=2)" '*already on*'
holds 'which needs no root' as_user readprofile --enable
refuses '--enable with another shift' 'already on, in cpu mode at shift 2' --enable=4
refuses '--enable in another mode' 'already on, in cpu mode at shift 2' --enable=schedule,2
