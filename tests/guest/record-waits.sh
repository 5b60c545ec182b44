#!/bin/sh
# In a guest: records the demo of waits, fsync on a slow disk, and prints its capture.
set -e
. tests/guest/guest-lib.sh

mount_tracefs
mount_ext4
throttle_disk
(cd disk && readprofile --waits --save - --only-command --run in-cgroup slow stall fsync 5)
umount disk
