#!/bin/sh
# In a guest booted without profile=: schedule mode, whose counts are not time.
. tests/guest/lib.sh

matches '--enable=schedule,4' "$(readprofile --enable=schedule,4)" '*schedule mode at shift 4*'
attempt readprofile --top --run timeout 3 dd if=/dev/urandom of=/dev/null bs=64k
matches 'the heading names schedule mode' "$(cat out)" '*step 16, schedule mode*schedule*'
same 'no note about missing time' 0 "$(grep -c missing err)"
