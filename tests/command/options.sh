#!/bin/sh
# The command line, and that --help, the manual and the completion agree on it.
. tests/lib.sh
make_small

# None of these may get as far as the kernel: each has a saved profile or a bad argument.
while IFS=: read -r options message; do
	# shellcheck disable=SC2086 # they are several words
	refuses "$options" "$message" small $options
done <<'END'
--nonsense:--help
-m:--help
--top=0:not a whole number above 0
--top=5x:not a whole number above 0
--top 5:did you mean --top=5
--color always:did you mean --color=always
-M x:not a whole number
--sort size:not ticks, load, name, address or inclusive
--format xml:not classic, table
--color=maybe:not auto, never or always
--lookup xyz:not a hexadecimal address
--duration 0:not a time above 0
--duration 1e3:not a time above 0
--watch=-1:not a time above 0
--enable=junk:is not
--since=:argument is empty
-J --format csv:two formats
--since small --since small:only once
--count 3:--count needs --watch
--diff-map small.map:--diff-map needs --diff
--vmlinux x:--vmlinux needs --annotate
-i --top:--info cannot be combined with --top
-t -J:--terse cannot be combined with --json
-r -J:--reset cannot be combined with --json
--lookup 1000 --diff small:cannot be combined
--save x --watch:--save takes an existing folder
--watch --keep 3:--keep needs --save
--time 3:not a range of time
--watch --time 1-2:--time cannot be combined with --watch
--by state:--by state needs --waits
--waits --format classic:--waits cannot be combined with the classic format
--only-command:--only-command needs --run
--pid 1,:not a list of pids
--pid 1 --only-command --run true:--only-command cannot be combined with --pid
--event cycles --frequency 99 --duration 1:--frequency cannot be combined with --event cycles
--by user:not task, cpu, module, pid, cgroup, entry, time or state
--by task --sort load:ticks or name only
--callers a --format folded:--callers cannot be combined with the folded format
--callers a --sort name:--callers cannot be combined with --sort
--format flame --top:--top cannot be combined with the flame format
--save x --force:--save cannot be combined with --force
--annotate a -J:--annotate cannot be combined with --json
--diff small -b:--diff cannot be combined with --histbin
--diff small --format svg:--diff cannot be combined with the svg format
--diff small --sort load:ticks or name only
--format table -b:--histbin cannot be combined with the table format
--format pprof --sort name:--sort cannot be combined with the pprof format
-J --color=always:--color cannot be combined with the json format
--watch --format svg:--watch cannot be combined with the svg format
--duration 1 --watch:--duration cannot be combined with --watch
--since small --run true:--since cannot be combined with --run
--run --:--run needs a command
--duration 1:small: only the running kernel
END
holds 'one format, named twice' readprofile small -J --format json
cp small ./-dash
gives 'operands after --' "$small_rows" -m small.map -- -dash

readprofile --help >help
matches "--help has util-linux's parts" "$(cat help)" '
Usage:
 readprofile *

Everyday options:
     --run *
For more details see readprofile(8).'
same 'and fits 80 columns' '' "$(awk 'length > 80' help)"

long_options() {
	grep -o -e '--[a-z][a-z-]*' | sort -u
}
options=$(grep '^  *-' help | cut -c 1-27 | long_options)
sed -n '/^\.TP/{n;p;}' "$top/readprofile.8" | sed 's/\\-/-/g' >entries
holds '--help lists the options' test "$(echo "$options" | wc -l)" -gt 30
same 'the manual has the same' "$options" "$(long_options <entries)"
same 'with the same letters' "$(sed -n 's/^ \(-.\), \(--[a-z-]*\).*/\1 \2/p' help | sort)" \
	"$(sed -n 's/^\.BR \(-.\) ", " \(--[a-z-]*\).*/\1 \2/p' entries | sort)"
for format in $(MAY_END_WITH=1 readprofile --format '?' 2>&1 | sed 's/.* is not //; s/ or / /; s/,//g'); do
	grep -q "^\\.BR\\? .*\\<$format\\>" entries || echo "$format"
done >undocumented
same 'and every format' '' "$(cat undocumented)"

framework=/usr/share/bash-completion/bash_completion
if [ -f $framework ]; then
	# shellcheck disable=SC2016 # it is for bash to expand
	complete='. "$0"; . "$1"; shift; COMP_WORDS=(readprofile "$@") COMP_CWORD=$# COMP_LINE="readprofile $*"
		COMP_POINT=${#COMP_LINE}; _readprofile readprofile; echo "${COMPREPLY[*]}"'
	same 'completing an option' '--diff --diff-map' "$(bash -c "$complete" $framework "$top/readprofile.bash" --dif)"
	same 'all of them' "$options" "$(bash -c "$complete" $framework "$top/readprofile.bash" -- | long_options)"
	same 'completing a format' 'classic csv callgrind' "$(bash -c "$complete" $framework "$top/readprofile.bash" --format c)"
else
	echo 'skip completion: needs bash-completion'
fi
