#!/bin/sh
# JSON, CSV, SVG, callgrind and pprof, as they are written and as their readers take them.
. tests/lib.sh
make_small
make_demo

prints 'JSON' '{"map": "small.map", "step": 16, "total": 12, "unknown": 4, "shared": 9, "source": "buffer", "mode": null, "event": null, "scope": "machine", "command": null, "release": null, "build_id": null, "start": null, "seconds": null, "runs": 1, "cpus": null, "tick_ns": null, "lost": null, "throttled": null, "unsampled": null, "shortened": null, "missing": null, "time": null, "method": null, "choice": null, "status": null, "cut_short": null, "view": "cpu", "switches": null, "lost_switches": null, "wait_gap": null, "symbols": [
  {"name": "a", "aliases": ["_stext"], "address": "0x1000", "size": 56, "ticks": 12, "shared": 9, "percent": 75.00, "load": 0.2143, "module": null, "inclusive": 12},
  {"name": "b", "aliases": [], "address": "0x1038", "size": 72, "ticks": 9, "shared": 9, "percent": 56.25, "load": 0.1250, "module": null, "inclusive": 9}
]}' small -J
matches 'JSON with bins' "$(readprofile small -Jb 2>err)" \
	'*"inclusive": 9, "bins": [[]{"address": "0x1030", "offset": -8, "ticks": 9}]}*'
matches 'JSON without rows' "$(readprofile small -J --symbol none 2>err)" '{*"symbols": [[]]}'
prints 'CSV' 'name,aliases,address,size,ticks,shared,percent,load,module,inclusive
a,_stext,0x1000,56,12,9,75.00,0.2143,,12
b,,0x1038,72,9,9,56.25,0.1250,,9' small --format csv
prints 'CSV with bins' 'name,aliases,address,size,ticks,shared,percent,load,module,inclusive,bin_address,bin_offset,bin_ticks
b,,0x1038,72,9,9,56.25,0.1250,,9,0x1030,-8,9' small --format csv -b --symbol b

map idle.map '1000 T _stext' '1000 T a' '1070 T last' '1080 T _etext'
matches 'and with a row that has none' "$(readprofile -m idle.map - --format csv -ab <small 2>err)" '*
last,,0x1070,16,0,0,0.00,0.0000,,0,,,'
same "the SVG's bars are in proportion" '4 3 1' "$(readprofile small --format svg 2>err |
	sed -n 's/^<g>[^"]*"end"[^<]*<.text><rect class="[a-z]*" x="[0-9.]*" y="[0-9.]*" width="\([0-9.]*\)".*/\1/p' |
	awk 'NR == 1 { unit = $1 / 4 } { printf "%s%.0f", (NR > 1 ? " " : ""), $1 / unit }')"
# Field 2 is a sample: its location, then its value.
matches "pprof's samples have the ticks" "$(readprofile small --format pprof 2>err | od -An -v -tx1 | xargs)" \
	'* 12 04 08 01 10 03 12 04 08 02 10 09 12 04 08 03 10 04'

map twins.map '1000 T _stext' '1000 t twin' '1014 t twin' '1038 T b' '1080 T _etext'
mkprofile 16 8 0=3 1=5 3=9 4=1 7=4 >twins
matches 'callgrind gives a bin to the owner of most of it' "$(readprofile twins --format callgrind 2>err | xargs)" \
	'*positions: instr events: Ticks * twin@0x0 0x0 3 fn=(2) twin@0x14 0x14 5 0x30 9 fn=(3) b 0x40 1 * [*]unknown[*] 0x0 4 totals: 22'
matches 'and keeps what a filter leaves out' "$(readprofile twins --format callgrind --symbol b 2>err | xargs)" \
	'* b 0x40 1 * [*]other[*] 0x0 17 *'

parsed() {
	format=$1
	shift
	readprofile --format "$format" "$@" 2>err | python3 "$top/tests/command/parse.py" "$format"
}

if needs 'real parsers' python3; then
	readprofile demo --format table | awk '$1 ~ /^[0-9]+$/ && NR > 3 { print $4, $1, $2 }' >figures
	same 'the table has the classic numbers' \
		"$(readprofile demo --sort ticks | sed '$d' | sed '$d' | awk '{ print $2, $1 }')" "$(cut -d' ' -f1,2 figures)"
	for format in json csv svg; do
		same "$format has the table's" "$(cat figures)" "$(parsed $format demo --sort ticks --top=9999)"
	done
	same 'the SVG has 30 rows unless it is told otherwise' 30 "$(parsed svg demo | grep -c .)"

	printf '1000 T _stext\n1000 T =1+"q",<b>&\\\n1010 T c\001\033\177\n1020 T \377\300\200\355\240\200\n' >'"<&.map'
	printf '1030 T \303\251\357\277\277\n1030 t @long_alias\n1080 T _etext\n' >>'"<&.map'
	mkprofile 16 8 0-3=1 >odd
	names() {
		parsed "$1" -m '"<&.map' odd | cut -d' ' -f1 | tr '\n' ' '
	}
	invalid='\\xff\\xc0\\x80\\xed\\xa0\\x80'
	same 'odd names in JSON' '=1+"q",<b>&\\ c\x01\x1b\x7f '"$invalid"' \xe9\uffff ' "$(names json)"
	same 'in SVG' '=1+"q",<b>&\\ c\\x01\\x1b\\x7f '"$invalid"' \xe9\\xef\\xbf\\xbf ' "$(names svg)"
	same 'in CSV' "\\'"'=1+"q",<b>&\\ c\\x01\\x1b\\x7f '"$invalid"' \xe9\\xef\\xbf\\xbf ' "$(names csv)"
	matches 'whose aliases are no formula either' "$(readprofile -m '"<&.map' odd --format csv)" "*,'@long_alias,*"
fi

all_formats() {
	for format in classic table json csv svg callgrind; do
		readprofile small --format $format 2>&1
	done | LC_ALL=C tr -cd ' .,0-9a-z\n'
}
if localedef -i de_DE -f ISO-8859-1 "$PWD/comma" 2>err; then
	same 'a decimal comma changes no output' ", $(all_formats)" \
		"$(export LOCPATH="$PWD" LC_ALL=comma && echo "$(locale decimal_point) $(all_formats)")"
else
	echo 'skip a decimal comma: needs localedef and the source of de_DE'
fi

# The demo's ticks again, in bins 64 times as wide and with some in the last.
readprofile demo -b --format csv | awk -F, 'NR > 1 { print $11, $13 }' | while read -r address ticks; do
	echo "$((0x${address#0xffffffff81} / 256)) $ticks"
done | awk '{ sum[$1] += $2 } END { for (bin in sum) print bin "=" sum[bin] }' | xargs mkprofile 256 65536 65535=77 >coarse
cp demo.map coarse.map

for capture in demo coarse twins; do
	total=$(readprofile $capture 2>err | all_ticks)
	if needs "callgrind_annotate on $capture" callgrind_annotate; then
		readprofile $capture --format callgrind --output-file export 2>err
		callgrind_annotate --threshold=100 --auto=no export 2>&1 | tr -d , >viewed
		same "callgrind_annotate's functions add up on $capture" "$total $total" \
			"$(awk '/TOTALS/ { all = $1 } /[?]:/ { sum += $1 } END { print all, sum }' viewed)"
		[ $capture != twins ] || matches 'and namesakes stay apart' "$(cat viewed)" '*14 *:twin@0x14 * 3 *:twin@0x0 *'
	fi
	if needs "pprof on $capture" go; then
		readprofile $capture --format pprof --output-file export 2>err
		go tool pprof -top -nodefraction=0 -nodecount=0 export >viewed 2>&1
		matches "pprof's functions add up on $capture" "$(cat viewed)" "*accounting for $total, 100% of $total total*"
		[ $capture != twins ] || matches 'and namesakes stay apart' "$(cat viewed)" '* 14 * twin@0x14* 3 * twin@0x0*'
	fi
done
