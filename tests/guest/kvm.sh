#!/bin/sh
# In a guest booted without profile=: kvm mode, whose addresses are another kernel's.
. tests/guest/guest-lib.sh
depends_on_timing

readprofile --enable=kvm,4 >rival &
holds '--enable=kvm' readprofile --enable=kvm,4
holds 'and another at the same time' wait $!
refuses "the host's map is not taken unasked" "needs that guest's map*-m"
refuses 'nor for an interval' "needs that guest's map" --duration 0.1
cat /proc/profile >snapshot
refuses 'nor for a snapshot' 'snapshot: its map is not known' snapshot
sed 's/ schedule$/ of_the_guest/' /proc/kallsyms >guest.map
matches "a guest's is not held against kallsyms" "$(readprofile -m guest.map --top)" '0 exits, step 16, kvm mode*'
