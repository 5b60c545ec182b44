#!/bin/sh
# Runs the guest tests on each kernel series, with a boot for each way of turning profiling on.
set -e
job=$(mktemp)
trap 'rm -f "$job"' EXIT

# boot KERNEL-ARGUMENTS SCRIPT...
boot() {
	arguments=$1
	shift
	printf 'sh tests/guest/%s.sh || exit\n' "$@" >"$job"
	sh tests/guest/boot.sh "$series" "$job" "$arguments" >"$job.out" || echo "FAIL $*: the guest failed" >>"$job.out"
	sed -E "s/^(ok|FAIL|skip) /&$series: /" "$job.out"
	rm "$job.out"
}

for series in 6.1 6.12; do
	boot profile=2 classic
	boot '' enable intervals save screen manual
	boot '' schedule
done
