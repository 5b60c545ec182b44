#!/bin/sh
# Runs test programs and scripts in parallel, and counts the lines they print:
#   ok NAME  |  FAIL NAME  |  skip NAME: WHY  |  repeat NAME
# RUN is an emulator for the compiled ones, and JOBS the number that run at once. V=1 also lists the
# tests that pass.

logs=$(mktemp -d) || exit 1
trap 'rm -rf "$logs"' EXIT

# Each worker runs the tests that no other has claimed yet. mkdir makes the claim atomic.
work() {
	for test; do
		log=$logs/${test##*/}
		mkdir "$log.claim" 2>/dev/null || continue
		# shellcheck disable=SC2086 # RUN may have arguments
		case $test in
		*.sh) sh "$test" ;;
		*) $RUN "$test" ;;
		esac >"$log" 2>&1 </dev/null || echo "FAIL $test: ended with status $?" >>"$log"
		grep -aq -e '^ok ' -e '^skip ' "$log" || echo "FAIL $test: ran no test" >>"$log"
	done
}

# The workers form a pipeline, because background jobs would ignore SIGINT and pass that on.
workers() {
	count=$1
	shift
	if [ "$count" -gt 1 ]; then work "$@" | workers $((count - 1)) "$@"; else work "$@"; fi
}

# Many tests sleep, so there are more workers than CPUs.
workers "${JOBS:-$(($(getconf _NPROCESSORS_ONLN) + 2))}" "$@"

for test; do
	log=$logs/${test##*/}
	echo "$test: $(grep -ac '^ok ' "$log") ok"
	if [ -n "$V" ]; then cat "$log"; else grep -av '^ok ' "$log"; fi
	cat "$log" >>"$logs/all"
done

failed=$(grep -ac '^FAIL ' "$logs/all")
skipped=$(grep -ac '^skip ' "$logs/all")
repeated=$(grep -ac '^repeat ' "$logs/all")
[ "$skipped" = 0 ] || echo "Skipped, for the reasons above: $skipped"
[ "$repeated" = 0 ] || echo "Repeats of checks that depend on timing: $repeated"
echo "$(grep -ac '^ok ' "$logs/all") passed, $failed failed"
[ "$failed" = 0 ]
