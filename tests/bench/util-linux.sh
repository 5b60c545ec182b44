#!/bin/sh
# Times readprofile beside util-linux and beside plain reading, and prints tables in Markdown.
#   util-linux.sh [captures|reports|all-reports|sums|sizes|library|vmlinux]...
# CAPTURES is a folder of captures, as for the tests; without it the demo's is the only one.
# VMLINUX is the vmlinux of the main capture, which is amd64-6.12-p2 if there is one.
# shellcheck disable=SC2086 # options and commands are several words
. tests/lib.sh
ours=$READPROFILE
theirs=${UTIL_LINUX:-/usr/sbin/readprofile}
plain=$BUILD/tests/tools/plain-read
needs benchmark hyperfine "$theirs" || exit 1

# medians COMMAND...: their times in ms. Rounds take turns, so that drift hits all alike.
medians() {
	for round in 1 2 3; do
		hyperfine -N -i --warmup 1 --min-runs 3 --max-runs 40 --export-csv round$round.csv "$@" >log 2>&1 ||
			{ cat log >&2 && exit 1; }
	done
	awk -F, 'FNR > 1 { t = $(NF - 4) * 1000; sum[FNR] += t; n = FNR
			if (!(FNR in low) || t < low[FNR]) low[FNR] = t
			if (t > high[FNR]) high[FNR] = t }
		END { for (i = 2; i <= n; i++) printf "%f ", sum[i] - low[i] - high[i] }' round1.csv round2.csv round3.csv
}

peak() {
	cost .cost "$@" >/dev/null 2>log || { cat log >&2 && exit 1; }
	cut -d' ' -f3 .cost
}

heading() {
	printf '\n| %s |\n' "$1"
	echo "| $1 |" | sed 's/[^|][^|]*/---/g'
}

# against LABEL FOLDER OPTIONS
against() {
	files="-m $2/map -p $2/profile"
	works=$($theirs $files 2>log | awk '$2 == "total" { print ($1 > 0) }')
	echo "$(medians "$ours $files $3" "$theirs $files $3" "$plain $2/map $2/profile") $(peak $ours $files $3)" |
		awk -v label="$1" -v works="$works" '{ printf "| %s | %.2f | %s | %.2f | %s | %s |\n", label, $1,
			works ? sprintf("%.2f", $2) : "fails", $3, works ? sprintf("%.1f", $2 / $1) : "-", $4 }'
}
against_heading='ms | util-linux, ms | Reading, ms | Times as fast | Peak MiB'

unpack() {
	mkdir "$1"
	gzip -dc <"$2" >"$1/map"
	gzip -dc <"$3" >"$1/profile"
}

captures() {
	heading "Capture | $against_heading"
	for folder in $folders; do
		against "$folder" "$folder"
	done
	heading "Options, on $main | $against_heading"
	for options in -b -v -s -a -av -ab -i; do
		against "\`$options\`" $main $options
	done
}

# reports FOLDER
reports() {
	files="-m $1/map $1/profile"
	hottest=$($ours $files --top=1 --format classic 2>log | awk 'NR == 1 { print $2 }')
	heading "Options, on $1 | ms | Times the default report"
	for options in --top '--sort name' '--symbol *a*' '--format table' -J -Jb '--format csv' '--format svg' \
		'--format callgrind' '--format pprof' "--annotate $hottest" '--output-file report' \
		"--since $1/profile" "--diff $1/profile" "--diff $1/profile --diff-map $1/map" '--save saved'; do
		set -f
		medians "$ours $files $options" "$ours $files" |
			awk -v label="$options" '{ printf "| `%s` | %.2f | %.2f |\n", label, $1, $1 / $2 }' |
			sed "s|$1/profile|FILE|; s|$1/map|MAP|; s|$hottest|NAME|"
		set +f
	done
	rm saved
}

# sum LABEL FOLDER PROFILES
sum() {
	echo "$(medians "$ours -m $2/map $3" "$plain $2/map $3") $(peak $ours -m $2/map $3)" \
		"$(peak $ours -m $2/map ${3%"${3#* * * * * * * * * * }"})" |
		awk -v label="$1" '{ printf "| %s | %.1f | %.1f | %.2f | %s | %s |\n", label, $1, $2, $1 / $2, $3, $4 }'
}

sums() {
	heading 'Sum | ms | Reading, ms | Times reading | Peak MiB | Peak MiB for 10'
	for folder in $main ${coarse:-}; do
		for copy in $(seq 40); do
			cp $folder/profile copy$copy
		done
		sum "40 copies of $folder, 25 times" $folder "$(for _ in $(seq 25); do echo copy*; done | xargs)"
		sum "one file of $folder, 1,000 times" $folder "$(yes $folder/profile | head -n 1000 | xargs)"
		rm copy*
	done
}

# generate FOLDER SYMBOLS BUSY: symbols 64 bytes apart, at shift 2.
generate() {
	mkdir $1
	awk -v count=$2 'BEGIN { print "ffffffff80000000 T _stext"
		for (i = 0; i < count; i++) printf "ffffffff8%07x T generated_%x_%d\n", i * 64, i % 977, i
		printf "ffffffff8%07x T _etext\n", count * 64 }' >$1/map
	mkprofile 4 $(($2 * 16)) $3 >$1/profile
}

generate_all() {
	[ -d tiny ] && return
	generate tiny 18 0-99=3
	generate large 1500000 "$(awk 'BEGIN { for (i = 1; i <= 20000; i++) print i * 1193 "=" i }')"
	generate dense 262144 0-4194303=7
	mkdir shuffled
	sort -R --random-source="$samples/demo.map.gz" large/map >shuffled/map
	ln large/profile shuffled
}

sizes() {
	generate_all
	heading "Generated input | $against_heading"
	against '20 lines' tiny
	against '1.5 million symbols' large
	against 'the same, shuffled' shuffled
	against '4 million bins, all busy' dense
}

library() {
	generate_all
	heading 'Through the library | Open, ms | Report, ms | Walk of its bins, ms | Graph, ms | Diff, ms'
	for folder in $main tiny large shuffled dense; do
		echo "| $folder $("$BUILD/tests/tools/time-library" $folder/profile $folder/map)"
	done
}

vmlinux() {
	[ -f "${VMLINUX:-}" ] || { printf '\nNo vmlinux is timed: VMLINUX names no file.\n' && return; }
	heading 'Map | ms | util-linux with the System.map, ms | Times as fast | Peak MiB'
	echo "$(medians "$ours -m $VMLINUX $main/profile" "$theirs -m $main/map -p $main/profile")" \
		"$(peak $ours -m "$VMLINUX" $main/profile)" |
		awk '{ printf "| vmlinux | %.2f | %.2f | %.1f | %s |\n", $1, $2, $2 / $1, $3 }'
}

unpack demo "$samples/demo.map.gz" "$samples/demo.profile.gz"
folders=demo main=demo
for capture in "${CAPTURES:-/nonexistent}"/*/; do
	[ -d "$capture" ] || continue
	folder=$(basename "$capture")
	unpack "$folder" "$(map_of "$capture")" "$capture/profile.gz"
	folders="$folders $folder"
done
[ -d amd64-6.12-p2 ] && main=amd64-6.12-p2
[ -d arm64-6.12-p8 ] && coarse=arm64-6.12-p8

[ $# != 0 ] || set -- captures reports sums sizes library vmlinux
for part; do
	case $part in
	reports) reports $main ;;
	all-reports) generate_all && for folder in $folders tiny large shuffled dense; do reports $folder; done ;;
	*) $part ;;
	esac
done
