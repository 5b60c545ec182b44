#!/bin/sh
# Times every report of a sampled run, through the command and the library, at four sizes. The
# last two differ tenfold, which would show anything quadratic.
# shellcheck disable=SC2086 # options are several words
. tests/lib.sh
ours=$READPROFILE

# best PROGRAM ARGUMENT...: "MS PEAK-MIB" of the quickest of three runs.
best() {
	for _ in 1 2 3; do
		cost .cost "$@" >/dev/null 2>log || { cat log >&2 && exit 1; }
		cat .cost
	done | sort -n | awk 'NR == 1 { printf "%.1f %.0f", $1, $3 }'
}

# table TITLE OPTIONS...: a row for each, on the files tiny, usual, large and huge.
table() {
	printf '\n| %s, ms | A few stacks | A real run | 100,000 stacks | A million, on 256 CPUs | Its peak MiB |\n' "$1"
	echo '|---|---|---|---|---|---|'
	shift
	set -f
	for options; do
		printf '| %s ' "\`$options\`"
		for file in tiny usual large huge; do
			name=$($ours $file --top=1 --format classic 2>log | awk 'NR == 1 { print $2 }')
			# shellcheck disable=SC2046 # they are several words
			cost=$(best $ours $file $(echo "$options" | sed "s/FILE/$file/; s/NAME/$name/"))
			printf '| %s ' "${cost% *}"
		done
		echo "| ${cost#* } |"
	done
	set +f
	printf '\n| Through the library, ms | Open | Report | Walk of its bins | Graph | Diff | All groups | Selection | Waits |\n'
	echo '|---|---|---|---|---|---|---|---|---|'
	for file in tiny usual large huge; do
		echo "| $file $(time-library $file)"
	done
}

cp "$top/tests/released/sampler-1" tiny
gzip -dc <"$samples/demo.capture.gz" >usual
cp usual demo
mkcapture 100000 256 >large
mkcapture 1000000 256 >huge
table 'With tasks and CPUs' '--format classic' --top -Jb '--format csv' '--format svg' '--sort inclusive' \
	'--by task' '--by cpu' '--task *1* --cpu 0-99' '--callers NAME' '--callers NAME --format tree' \
	'--annotate NAME' '--format tree' '--format folded' '--format flame' '--format callgrind' \
	'--format pprof' '--save -' '--diff FILE' '--diff FILE --sort inclusive' '--diff FILE --format flame'

cp "$top/tests/released/sampler-2" tiny
gzip -dc <"$samples/waits.capture.gz" >usual
mkcapture 100000 256 all >large
mkcapture 1000000 256 all >huge
table 'With all labels and waits' --top '--by pid' '--by cgroup' '--by entry' '--by time' '--cgroup *1*' \
	'--time 0-0.5' --waits '--waits --by state' '--waits --by time' '--waits --format tree' \
	'--waits --format flame' '--waits --diff FILE' '--by cgroup --format flame' '--format pprof' '--save -'

printf '\n| Sum of the demo | ms | Peak MiB |\n|---|---|---|\n'
for count in 10 1000; do
	# shellcheck disable=SC2046 # they are many words
	best $ours $(yes demo | head -n $count) | awk -v count=$count '{ printf "| %d times | %s | %s |\n", count, $1, $2 }'
done

# A recorder's day: a real capture once a minute, from 2027-01-15T00:00 on.
mkdir day
printf '\n| --by time on a folder | ms | Peak MiB | wc, ms |\n|---|---|---|---|\n'
for minute in $(seq 0 1439); do
	start=$((1799971200 + 60 * minute))000000000
	sed -E "s/^(start_ns|fact slices_from_ns) .*/\1 $start/" usual | seal \
		>"day/$(printf '20270115T%02d%02d00.000Z' $((minute / 60)) $((minute % 60))).capture"
	case $minute in
	143 | 1439) echo "$(best $ours day --by time) $(best wc day/*)" |
		awk -v count=$((minute + 1)) '{ printf "| %d captures | %s | %s | %s |\n", count, $1, $2, $3 }' ;;
	esac
done
