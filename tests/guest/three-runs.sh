#!/bin/sh
# In a guest: prints three captures of equal work, each after a line "run N".
. tests/guest/guest-lib.sh
# shellcheck disable=SC2016 # it is for another shell to expand
work='i=0; while [ $i -lt 30000 ]; do : >file; i=$((i + 1)); done'

sh -c "$work"
for run in 1 2 3; do
	echo "run $run"
	readprofile --save - --only-command --run sh -c "$work"
done
