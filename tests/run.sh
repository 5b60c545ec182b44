#!/bin/sh
# Runs test programs and scripts, and counts the lines they print:
#   ok NAME  |  FAIL NAME  |  skip NAME: WHY
# RUN is an emulator for the compiled ones. V=1 also lists the tests that pass.

log=$(mktemp) || exit 1
trap 'rm -f "$log" "$log.one"' EXIT

for test; do
	# shellcheck disable=SC2086 # RUN may have arguments
	case $test in
	*.sh) sh "$test" ;;
	*) $RUN "$test" ;;
	esac >"$log.one" 2>&1 </dev/null || echo "FAIL $test: ended with status $?" >>"$log.one"
	grep -q -e '^ok ' -e '^skip ' "$log.one" || echo "FAIL $test: ran no test" >>"$log.one"
	echo "$test: $(grep -c '^ok ' "$log.one") ok"
	if [ -n "$V" ]; then cat "$log.one"; else grep -v '^ok ' "$log.one"; fi
	cat "$log.one" >>"$log"
done

failed=$(grep -c '^FAIL ' "$log")
skipped=$(grep -c '^skip ' "$log")
[ "$skipped" = 0 ] || echo "Skipped, for the reasons above: $skipped"
echo "$(grep -c '^ok ' "$log") passed, $failed failed"
[ "$failed" = 0 ]
