#!/bin/sh
# Runs the guest tests: on each amd64 kernel a boot for each way of turning the buffer on and
# some for the sampler, and a short one on each other architecture. GUESTS may name fewer.
job=$(mktemp)
trap 'rm -f "$job" "$job".*' EXIT

run_job() {
	sh tests/guest/boot.sh "$guest" "$job" "$1" >"$job.out" || echo "FAIL $2: the guest failed" >>"$job.out"
}

# boot KERNEL-ARGUMENTS SCRIPT...
# The checks measure an emulator, whose host can stall it. So a boot with a failure gets one more,
# which has to pass as a whole, and the first one's failures are shown.
boot() {
	arguments=$1
	shift
	printf 'sh tests/guest/%s.sh || exit\n' "$@" >"$job"
	run_job "$arguments" "$*"
	if grep -aq '^FAIL ' "$job.out"; then
		grep -av '^ok ' "$job.out" | sed "s/^/$guest, first boot: /"
		run_job "$arguments" "$*"
	fi
	sed -E "s/^(ok|FAIL|skip) /&$guest: /" "$job.out"
}

for guest in ${GUESTS:-6.1 6.12 arm64 armhf s390x}; do
	case $guest in
	6.*)
		boot profile=2 classic
		boot '' enable intervals save screen manual
		boot '' schedule
		boot '' kvm
		boot 'profile=2 nohz_full=1' nohz
		BORROW=perf boot '' changes workloads obstacles verdict
		;;
	*) boot '' foreign ;;
	esac
done
