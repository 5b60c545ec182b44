#!/bin/sh
# In a guest booted with profile=2 nohz_full=1: the buffer takes no ticks on the second CPU.
. tests/guest/guest-lib.sh
depends_on_timing

readprofile /proc/profile --top=3 --save run --run taskset 2 busy threads 3 >table
matches 'work on a nohz_full CPU is missing, whatever the idle ticks' "$(cat table)" '* [4-9][0-9].[0-9][0-9] *[*]missing[*]*'
matches 'and the table says why' "$(cat table)" '*nohz_full*'
matches 'so does the classic report' "$(readprofile run 2>&1 >/dev/null)" '*ticks of kernel time*missing*nohz_full*'
matches 'the sampler sees it' "$(readprofile --top=1 --run taskset 2 busy threads 1)" '* chacha_permute *'
