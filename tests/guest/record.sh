#!/bin/sh
# In a guest: records the demo's capture, and prints it as a tar archive in base64.
set -e
. tests/guest/lib.sh

workload() {
	random_bytes 5
	timeout 2 sh -c 'yes | cat >/dev/null' || true
	timeout 2 sh -c 'while :; do dd if=/dev/zero of=file bs=64k count=64 2>/dev/null; done' || true
	timeout 2 sh -c 'while :; do /bin/true; done' || true
}

readprofile --enable >/dev/null
workload 2>/dev/null
readprofile --save capture
mv capture demo.profile
mv capture.map demo.map
uname -srvm >demo.txt
gzip -9 demo.profile demo.map
chmod 644 demo.*
tar -c demo.* | base64
