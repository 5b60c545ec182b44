#!/bin/sh
# In a guest booted without profile=: schedule mode, whose counts are not time.
. tests/guest/guest-lib.sh
depends_on_timing

readprofile --save timed --duration 0.2
matches '--enable=schedule,4' "$(readprofile --enable=schedule,4)" '*schedule mode at shift 4*'
attempt readprofile --top --save calls --run busy pipe 1
matches 'an interval then uses the buffer, and has calls' "$(cat out)" '* calls in *step 16, schedule mode*CALLS*schedule*'
same 'not ticks, and none is missing' '' "$(grep -i -e tick -e missing out err)"
refuses 'they cannot be compared with time' 'timed: its mode is cpu, but that of calls is schedule' calls --diff timed
matches 'an option of the sampler still gets it' "$(readprofile --by task -J --duration 0.1)" '*"source": "sampler"*'
