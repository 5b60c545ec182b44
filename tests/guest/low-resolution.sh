#!/bin/sh
# In a guest booted with highres=off: the sampler's timer fires only once in each timer tick.
. tests/guest/guest-lib.sh
depends_on_timing

readprofile --save run --run cost spent busy threads 2
near "the kernel's time is rusage's" 20 "$(cut -d' ' -f2 spent)" "$(readprofile run -J | member kernel | awk '{ print $1 * 1000 }')"
matches 'and what has no ticks is missing' "$(readprofile run --top)" '* [6-9][0-9].[0-9][0-9] *[*]missing[*]*'
