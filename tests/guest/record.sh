#!/bin/sh
# In a guest: records the demo, small files being written to ext4, and prints its capture.
set -e
. tests/guest/guest-lib.sh

mount_ext4
(cd disk && readprofile --save - --run busy files 5)
umount disk
