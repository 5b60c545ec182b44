#!/bin/sh
# In a 32-bit guest booted with vmalloc=32M: a buffer at shift 0 does not fit.
. tests/guest/guest-lib.sh

refuses '--enable without the memory for it' 'no memory for the buffer; after a reboot, a larger shift' --enable=0
refuses 'a report then says so too' '/proc/profile: *had no memory for its buffer'
refuses 'and so does a second try' 'had no memory for its buffer' --enable=4
matches 'the sampler still works' "$(readprofile --top=1 --duration 0.2)" '*sampler at 997 Hz*'
