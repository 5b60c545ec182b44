#!/bin/sh
# In a guest booted with profile=2: a live report and a --watch frame, beside plain reading.
. tests/guest/lib.sh

# milliseconds REPEATS COMMAND...: the time of one.
milliseconds() {
	repeats=$1
	shift
	read -r start _ </proc/uptime
	for _ in $(seq "$repeats"); do
		"$@" >/dev/null
	done
	read -r end _ </proc/uptime
	awk "BEGIN { print ($end - $start) * 1000 / $repeats }"
}

row() {
	awk "BEGIN { printf \"| $(uname -r | cut -d. -f1,2), $1 | %.1f | %.1f | %.2f | $4 |\n\", $2, $3, ($2) / ($3) }"
}

# busybox takes the kernel's KiB for pages.
peak() {
	command time -f %M "$@" 2>&1 >/dev/null | awk 'END { printf "%.1f", $1 / 4096 }'
}

random_bytes 2
row 'a report' "$(milliseconds 20 readprofile)" "$(milliseconds 20 plain-read /proc/profile /proc/kallsyms)" \
	"$(peak readprofile)"

# The period is shorter than a frame, so there is no waiting between them.
set -- readprofile --watch=0.0001 --top --count
# shellcheck disable=SC2046 # they are a thousand words
row 'a frame of --watch' "($(milliseconds 1 "$@" 1010) - $(milliseconds 1 "$@" 10)) / 1000" \
	"$(milliseconds 1 plain-read $(yes /proc/profile | head -n 1000)) / 1000" \
	"$(peak "$@" 10) after 10, $(peak "$@" 1000) after 1,000"
