#!/bin/sh
# The table: its figures, its width, its colours, and what it lets through to a terminal.
. tests/lib.sh
make_small
escape=$(printf '\033')

prints 'the table' "16 ticks, step 16, profile small, map small.map
From the kernel's buffer, which covers the core kernel only

TICKS  PERCENT    +/-  SHARED  NAME
   12    75.00  19.66       9  a          ##########----------------------------
    9    56.25  21.86       9  b          -----------------------------
    4    25.00  19.66          *unknown*  #############

+/- is the 95% sampling error; SHARED ticks (-) may be a neighbour's" small --format table
mkprofile 16 8 0=3 7=9 >unknown
matches '*unknown* takes its rank' "$(readprofile -m small.map unknown --top)" '*+/-  NAME*unknown*  a *'
mkprofile 16 8 >idle
matches 'no ticks' "$(readprofile -m small.map idle --top -a)" '0 ticks*    0     0.00  0.00  a*'
matches '-v adds load and address' "$(readprofile small --format table -v 2>err)" '*LOAD  ADDRESS*0.2143   0x1000  a *'

map irq.map '1000 T _stext' '1000 T _raw_spin_unlock_irqrestore' '1038 T b' '1080 T _etext'
cp small irq
matches "a row that has other code's ticks says so" "$(readprofile irq --top 2>err)" \
	'*_raw_spin_unlock_irqrestore includes what ran before it with interrupts off*'

colours() {
	"$@" 2>err | grep -c "$escape"
}
same 'no colour in a pipe' 0 "$(colours readprofile small --top)"
same '--color=always' 5 "$(colours readprofile small --top --color=always)"

cp small other
long=$(printf 'start%0490dend' 0)
map long.map '1000 T _stext' "1000 T $long" "1038 T b${escape}[2J$(printf '\302\233\377')é" '1080 T _etext'
for width in 50 80 150; do
	COLUMNS=$width readprofile -m long.map other --top >out 2>err
	same "it fits $width columns" "$width" "$(awk 'length > most { most = length } END { print most }' out)"
done
matches 'a long name keeps both ends' "$(cat out)" '*start0*...*0end *'
matches 'other bytes are escaped' "$(cat out)" '*b\\x1b\[2J\\xc2\\x9b\\xff\\xc3\\xa9 *'
matches 'a pipe gets whole names' "$(readprofile -m long.map other --top 2>err)" "*$long*"
matches 'the classic report escapes too, but for text' "$(readprofile -m long.map other 2>err)" '*b\\x1b\[2J\\xc2\\x9b\\xffé *'
refuses 'so do messages' 'no function named \\x1b' small --annotate "$escape"

if [ "$(LC_ALL=C.UTF-8 locale charmap 2>err)" = UTF-8 ] && [ -z "$RUN" ]; then
	matches 'a UTF-8 locale has blocks and accents' \
		"$(LC_ALL=C.UTF-8 COLUMNS=80 readprofile -m long.map other --top 2>err)" '*…*█░*\\xffé *'
else
	echo 'skip a UTF-8 locale: needs C.UTF-8, and a native build'
fi

if needs 'on a terminal' script; then
	on_terminal() {
		script -qec "stty cols 60; $1" /dev/null
	}
	same 'colour on a terminal' 6 "$(colours on_terminal 'TERM=xterm readprofile small --top')"
	same 'but not with NO_COLOR' 0 "$(colours on_terminal 'TERM=xterm NO_COLOR=1 readprofile small --top')"
	same 'nor with --color=never' 0 "$(colours on_terminal 'TERM=xterm readprofile small --top --color=never')"
	same "it has the terminal's width" 60 "$(on_terminal 'NO_COLOR=1 readprofile small --top 2>err' |
		tr -d '\r' | awk 'length > most { most = length } END { print most }')"
	same 'the classic report is the same there' "$(readprofile small 2>err)" "$(on_terminal 'readprofile small 2>err' | tr -d '\r')"
	matches 'pprof is kept off it' "$(on_terminal 'MAY_END_WITH=1 readprofile small --format pprof')" 'readprofile: *binary*'
fi
