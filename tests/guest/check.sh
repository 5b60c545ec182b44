#!/bin/sh
# Runs the guest tests: on each amd64 kernel a boot for each way of turning the buffer on and
# some for the sampler, a short one on each other architecture, and runs across boots.
# GUESTS may name fewer.
job=$(mktemp)
trap 'rm -f "$job" "$job".*' EXIT

try() {
	"$@" >"$job.out" || echo "FAIL $*: ended with status $?" >>"$job.out"
}

# The checks measure an emulator, whose host can stall it. So a command with a failure gets one more
# try, which has to pass as a whole, and the first one's failures are shown.
run() {
	try "$@"
	if grep -aq '^FAIL ' "$job.out"; then
		grep -av '^ok ' "$job.out" | sed "s/^/$guest, first try: /"
		try "$@"
	fi
	sed -E "s/^(ok|FAIL|skip) /&$guest: /" "$job.out"
}

# boot KERNEL-ARGUMENTS SCRIPT...
boot() {
	arguments=$1
	shift
	printf 'sh tests/guest/%s.sh || exit\n' "$@" >"$job"
	run sh tests/guest/boot.sh "$guest" "$job" "$arguments"
}

for guest in ${GUESTS:-6.1 6.12 arm64 armhf s390x across}; do
	case $guest in
	6.*)
		boot profile=2 buffer
		boot '' enable buffer-intervals save screen manual
		boot '' schedule
		boot '' kvm
		boot 'profile=2 nohz_full=1' nohz
		BORROW=perf boot '' changes workloads permissions real-verdict
		;;
	armhf) boot vmalloc=32M foreign no-memory ;;
	across) run sh tests/guest/across.sh ;;
	*) boot '' foreign ;;
	esac
done
