# shellcheck shell=sh
# What the shell tests share, on the host and in the guest. Each script runs in a scratch
# directory, with readprofile and the test tools on its PATH.

LC_ALL=C
export LC_ALL
unset COLUMNS LINES NO_COLOR OBJDUMP
top=$PWD
samples=$top/System.map-samples
scratch=$(mktemp -d) || exit 1
trap 'cd / && rm -rf "$scratch"' EXIT
cd "$scratch" || exit 1

# witness.sh adds a line to this file for each run of the product.
ENDINGS=$scratch/.endings
export ENDINGS
: >"$ENDINGS"

# What went wrong in the runs since the last check. A check without a run of its own looks at the
# results of those before it, so their verdict stands.
surprises() {
	if [ -s "$ENDINGS" ]; then
		grep -avx expected "$ENDINGS" >"$ENDINGS.last"
		: >"$ENDINGS"
	fi
	[ -s "$ENDINGS.last" ]
}

pass() {
	if surprises; then fail "$1" "$(cat "$ENDINGS.last")"; else printf 'ok %s\n' "$1"; fi
}

# fail NAME DETAIL...
fail() {
	# A crash is never a matter of timing.
	if surprises; then printf 'FAIL %s\n' "$1"; else printf 'FAIL %s%s\n' "$1" "$timing"; fi
	shift
	printf '%s\n' "$@" | sed -e 's/^/    /' -e 40q
}

# Marks the checks that follow as measurements of an emulator, which its host can stall. The guest
# runner repeats those that fail. A refusal is never one of them.
timing=
depends_on_timing() {
	timing=' (depends on timing)'
}

# needs NAME PROGRAM...: true if all are installed; otherwise the test is skipped.
needs() {
	needed_by=$1
	shift
	for program; do
		command -v "$program" >/dev/null && continue
		echo "skip $needed_by: needs $program"
		return 1
	done
}

# same NAME EXPECTED ACTUAL
same() {
	if [ "$2" = "$3" ]; then pass "$1"; else fail "$1" expected: "$2" actual: "$3"; fi
}

# matches NAME TEXT GLOB
matches() {
	# shellcheck disable=SC2254 # it is meant as a pattern
	case $2 in
	$3) pass "$1" ;;
	*) fail "$1" "expected: $3" "actual: $2" ;;
	esac
}

# near NAME PERCENT EXPECTED ACTUAL: two numbers differ by no more than that.
near() {
	if awk -v most="$2" -v a="$3" -v b="$4" 'BEGIN { exit !(a > 0 && (a - b) * (a - b) <= a * a * most * most / 10000) }'; then
		pass "$1"
	else
		fail "$1" "expected: $3, within $2%" "actual: $4"
	fi
}

# holds NAME COMMAND...
holds() {
	name=$1
	shift
	if "$@" >held 2>&1; then pass "$name"; else fail "$name" "$*" "$(cat held)"; fi
}

# attempt COMMAND...: leaves the status in $status, and the output in the files out and err.
# The product may end with 1 here, or with a status in $also_expected.
also_expected=
attempt() {
	status=0
	export MAY_END_WITH="1 $also_expected"
	"$@" >out 2>err || status=$?
	MAY_END_WITH=
}

# prints NAME EXPECTED ARGUMENT...: readprofile succeeds and prints exactly that.
prints() {
	name=$1 expected=$2
	shift 2
	attempt readprofile "$@"
	if [ "$status" = 0 ]; then same "$name" "$expected" "$(cat out)"; else fail "$name" "$(cat err)"; fi
}

# gives NAME ROWS ARGUMENT...: the classic report has these rows, as in "a=12 b=9 *unknown*=4".
gives() {
	name=$1 expected=$2
	shift 2
	attempt readprofile "$@"
	if [ "$status" = 0 ]; then same "$name" "$expected" "$(rows <out)"; else fail "$name" "$(cat err)"; fi
}

rows() {
	awk '{ printf "%s%s=%s", (NR > 1 ? " " : ""), $2, $1 }'
}

# fails NAME GLOB COMMAND...: it exits with 1, prints nothing, and its message has the GLOB in it.
fails() {
	name=$1 expected=$2
	shift 2
	attempt "$@"
	(timing='' && matches "$name" "$status <$(cat out)> $(cat err)" "1 <> readprofile: *$expected*")
}

# refuses NAME GLOB ARGUMENT...
refuses() {
	name=$1 expected=$2
	shift 2
	fails "$name" "$expected" readprofile "$@"
}

# map FILE LINE...
map() {
	file=$1
	shift
	printf '%s\n' "$@" >"$file"
}

# The smallest case in which a bin is shared: small.map and small.
make_small() {
	map small.map '1000 T _stext' '1000 T a' '1038 T b' '1080 T _etext'
	mkprofile 16 8 0=3 3=9 7=4 >small
	# shellcheck disable=SC2034 # the scripts use it
	small_rows='a=12 b=9 *unknown*=4 total=12'
}

# sampled FILE [ORIGIN-LINE...]: a capture of the stacks on standard input; see sampled.awk.
sampled() {
	file=$1
	shift
	{
		printf '%s\n' 'readprofile capture format 1' 'source sampler' 'mode cpu' 'tick_ns 1000000' "$@"
		awk -f "$top/tests/command/sampled.awk"
	} | seal >"$file"
}

# labelled FILE START SLICES SLICE-MS [ORIGIN-LINE...]: the same in format 2, with all labels. It
# starts so many seconds after 2027-01-15T00:00.
labelled() {
	file=$1 start=$((1799971200 + $2))000000000 slices=$3 slice_ms=$4
	shift 4
	{
		printf '%s\n' 'readprofile capture format 2' 'source sampler' 'mode cpu' 'tick_ns 1000000' \
			"start_ns $start" "duration_ns $((slices * slice_ms))000000" "fact slices $slices" \
			"fact slice_ns ${slice_ms}000000" "fact slices_from_ns $start" "$@"
		awk -v format=2 -f "$top/tests/command/sampled.awk"
	} | seal >"$file"
}

# cells FIELDS ARGUMENT...: those columns of a report's CSV, without its header, on one line.
cells() {
	fields=$1
	shift
	readprofile --format csv "$@" 2>err | sed 1d | cut -d, -f"$fields" | tr -d '"' | tr '\n' ' ' | sed 's/ $//'
}

# A sampled run of 100 ticks, with a module, recursion and an unknown address: run.
make_stacks() {
	sampled run 'duration_ns 1000000000' 'cpus 2' 'kernel_ns 100000000' 'user_ns 200000000' 'idle_ns 1700000000' <<-'END'
		dd 0 30 entry;write;write_file@fs;lock
		dd 0 25 entry;write;write_file@fs
		dd 1 15 entry;write;lock
		dd 0 8 entry;write
		cat 1 10 entry;read;walk;walk;walk
		cat 1 5 entry;read;lock
		cat 1 2 entry
		swapper 1 5 ?
	END
}

# A real pair: demo and demo.map.
make_demo() {
	gzip -dc <"$samples/demo.profile.gz" >demo
	gzip -dc <"$samples/demo.map.gz" >demo.map
}

# member KEY: the value of the first member of that name in the JSON on standard input.
member() {
	grep -o "\"$1\": [^,}]*" | sed -n '1s/^[^ ]* //p'
}

# Gives the capture on standard input the last line that fits it, in place of any that it has.
seal() {
	sed '/^end /d' >.unsealed
	cat .unsealed
	echo "end $(cksum <.unsealed)"
}

# The ticks of a classic report's last two lines, which is all of them.
all_ticks() {
	tail -n 2 | awk '{ sum += $1 } END { printf "%.0f", sum }'
}

# The System.map of a capture's folder: its own, or the one that its about.txt names.
map_of() {
	echo "$1/$(sed -n 's/^map: //p' "$1/about.txt" | grep . || echo System.map.gz)"
}
