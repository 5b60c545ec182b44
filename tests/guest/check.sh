#!/bin/sh
# Runs the guest tests: on each amd64 kernel a boot for each way of turning the buffer on and
# some for the sampler, a short one on each other architecture, and runs across boots.
# GUESTS may name fewer.
job=$(mktemp)
timed=' (depends on timing)$'
trap 'rm -f "$job" "$job".*' EXIT

try() {
	"$@" >"$job.out" || echo "FAIL $*: ended with status $?" >>"$job.out"
}

# Only the checks that are marked as depending on timing get a second try, and all others have to
# pass both times.
run() {
	try "$@"
	if grep -aq '^FAIL ' "$job.out" && ! grep -a '^FAIL ' "$job.out" | grep -aqv "$timed"; then
		sed -n "s/^FAIL \(.*\)$timed/\1/p" "$job.out" >"$job.repeated"
		grep -av '^ok ' "$job.out" | sed "s/^FAIL /repeat $guest: /"
		try "$@"

		# A marked check that has passed once is not failed by the other try.
		sed -n "s/^FAIL \(.*\)$timed/\1/p" "$job.out" | grep -avxFf "$job.repeated" >"$job.passed"
		awk -v passed="$job.passed" 'BEGIN { while ((getline name <passed) > 0) once["FAIL " name " (depends on timing)"] = name }
			$0 in once { print "repeat " once[$0]; print "ok " once[$0]; next } 1' "$job.out" >"$job.merged"
		mv "$job.merged" "$job.out"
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
		BORROW=perf boot '' unseen waits labels
		[ "$guest" = 6.1 ] || boot highres=off low-resolution
		;;
	armhf) boot vmalloc=32M foreign no-memory ;;
	across) run sh tests/guest/across.sh ;;
	*) boot '' foreign ;;
	esac
done
