#!/bin/sh
# Times every report of a sampled run, through the command and the library, at four sizes. The
# last two differ tenfold, which would show anything quadratic.
# shellcheck disable=SC2086 # options are several words
. tests/lib.sh
ours=$READPROFILE
set -f
cp "$top/tests/released/sampler-1" tiny
gzip -dc <"$samples/demo.capture.gz" >demo
mkcapture 100000 256 >large
mkcapture 1000000 256 >huge

# best ARGUMENT...: the least of three times, in ms.
best() {
	for _ in 1 2 3; do
		cost .cost $ours "$@" >/dev/null 2>log || { cat log >&2 && exit 1; }
		cat .cost
	done | sort -n | awk 'NR == 1 { printf "%.1f", $1 }'
}

printf '\n| ms | A few stacks | The demo | 100,000 stacks | A million, on 256 CPUs |\n|---|---|---|---|---|\n'
for options in '--format classic' --top -Jb '--format csv' '--format svg' '--sort inclusive' '--by task' \
	'--by cpu' '--by entry' '--task *1* --cpu 0-99' '--callers NAME' '--callers NAME --format tree' '--annotate NAME' \
	'--format tree' '--format folded' '--format flame' '--format callgrind' '--format pprof' '--save -' \
	'--diff FILE' '--diff FILE --sort inclusive' '--diff FILE --format flame'; do
	printf '| %s ' "\`$options\`"
	for file in tiny demo large huge; do
		name=$($ours $file --top=1 --format classic 2>log | awk 'NR == 1 { print $2 }')
		# shellcheck disable=SC2046 # they are several words
		printf '| %s ' "$(best $file $(echo "$options" | sed "s/FILE/$file/; s/NAME/$name/"))"
	done
	echo '|'
done

printf '\n| Through the library, ms | Open | Report | Walk of its bins | Graph | Diff |\n|---|---|---|---|---|---|\n'
for file in tiny demo large huge; do
	echo "| $file $(time-library $file)"
done

printf '\n| Sum of the demo | ms | Peak MiB |\n|---|---|---|\n'
for count in 10 1000; do
	# shellcheck disable=SC2046 # they are many words
	cost .cost $ours $(yes demo | head -n $count) >/dev/null
	awk -v count=$count '{ printf "| %d times | %.1f | %s |\n", count, $1, $3 }' .cost
done
