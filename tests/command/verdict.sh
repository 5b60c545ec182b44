#!/bin/sh
# --diff on intervals: time, several runs a side, and one row for one function.
. tests/lib.sh

# run FILE HOT COLD [ORIGIN-LINE...]
run() {
	file=$1 hot=$2 cold=$3
	shift 3
	sampled "$file" 'duration_ns 2000000000' "$@" <<-END
		work 0 $hot entry;caller;hot
		$([ "$cold" = 0 ] || echo "other 1 $cold entry;cold@module")
	END
}

# says NAME EXPECTED KEYS ARGUMENT...: those members of the JSON.
says() {
	name=$1 expected=$2 keys=$3
	shift 3
	readprofile -J "$@" >json
	same "$name" "$expected" "$(for key in $keys; do member "$key" <json; done | xargs)"
}
run base 1000 1000 'command make'
run now 3000 1000 'command make' 'duration_ns 4000000000'
says 'two of --run compare time per run' 'time run 100.00 null 2000.00 4000.00' 'compared per change_percent verdict base_ms ms' now --diff base
says 'with its interval' '89.63 111.14' 'change_low change_high' now --diff base
matches 'rows go by the time gained, and only that is significant' "$(readprofile now --diff base --format csv)" '*
hot,1000,3000,50.00,75.00,25.00,true,1000.00,3000.00,
cold,1000,1000,50.00,25.00,-25.00,false,1000.00,1000.00,'
matches 'the table leads with the change, and says what it allowed for' "$(readprofile now --diff base)" \
	'Kernel time +100.0% (95% interval +89.6% to +111.1%)*Only sampling error*1000.00  3000.00  +2000.00  [*]  hot *'
run timed 3000 1000 'duration_ns 4000000000'
says 'otherwise per second' 'second 0.00' 'per change_percent' timed --diff base
run slow 250 250 'command make' 'tick_ns 4000000'
says 'the lengths of a tick may differ' 'time 0.00 false' 'compared change_percent significant' slow --diff base
refuses 'but not within a side' 'slow: its tick is 4000000 ns' now --diff base --diff slow
readprofile base base --save twice
says 'a saved sum knows its runs' '0.00' change_percent twice --diff base

for case in 'scope command:scope' 'event cycles:event'; do
	run odd 3000 1000 'command make' "${case%:*}"
	matches "with ${case%:*}, shares are compared, and it says why" "$(readprofile odd --diff base)" "*Shares are compared, not time: *${case#*:}*BASE%*"
done
says 'and there is no time in JSON' 'shares null null null' 'compared verdict change_percent ms' odd --diff base
readprofile base --task work --save chosen
says 'nor is a chosen part set against a whole run' shares compared chosen --diff base
run scoped 3000 1000 'command make' 'scope command'
says 'nor a sum of two scopes' shares compared base scoped --diff base

run a1 1000 1000 && run a2 1030 990 && run a3 980 1020
run b1 1500 1010 && run b2 1540 1000 && run b3 1470 980
run c1 1000 1000 && run c2 2400 1000 && run c3 1100 1000
set -- --diff a1 --diff a2 --diff a3
says 'three runs a side give a verdict' 'slower hot true' 'verdict name significant' b1 b2 b3 "$@"
says 'the other way round too' faster verdict a1 a2 a3 --diff b1 --diff b2 --diff b3
says 'two do not' null verdict b1 b2 "$@"
says 'equal runs are unclear' 'unclear false' 'verdict significant' a3 a1 a2 "$@"
says 'so is a change within the spread between runs' 'unclear hot false' 'verdict name significant' c1 c2 c3 "$@"
matches 'the table has the verdict first' "$(readprofile b1 b2 b3 "$@")" 'Verdict: slower. Kernel time +24.6% *'
says '--diff takes a quoted glob' 'slower 3' 'verdict base_runs' b1 b2 b3 --diff 'a?'
refuses 'which the shell must not expand' 'both sides*readprofile b1 b2 b3 --diff a1 --diff a2 --diff a3 -J' b? --diff a? -J
matches 'the heading lists the files' "$(readprofile b? --diff 'a?' | xargs)" '*Base: *a1*a2*a3*Now: *b1*b2*b3*'

# t is 5, which passes with the 3 degrees of freedom of four runs, and would not with 2.
run without 1000 0 && run less 1000 654 && run more 1000 1346
says "a new function is judged by its own side's runs" 'cold true' 'name significant' \
	less more less more --diff without --diff without --diff without --diff without

# side PREFIX HOT [ORIGIN-LINE...]: three runs of format 2.
side() {
	prefix=$1 ticks=$2
	shift 2
	for i in 1 2 3; do
		run "$prefix$i" $((ticks + 10 * i)) 0 'cpus 2' "kernel_ns $((ticks + 10 * i))000000" "$@"
		sed '1s/1$/2/; s/^task /columns task cpu\nlabel /' "$prefix$i" | seal >sealed && mv sealed "$prefix$i"
	done
}
side good 1000 'fact cut_short 0' 'fact status 0' 'fact method per-cpu' 'scope command'
while IFS='|' read -r expected what ticks line other; do
	side new "$ticks" "${line:-fact status 0}" "${other:-fact method per-cpu}" 'scope command'
	says "$what: $expected" "$expected" verdict new? --diff 'good?'
done <<'END'
slower|four times the work, and a few lost samples|4000|lost 2
null|a fall that lost samples can explain|300|lost 900
null|a fall that throttling can explain|300|throttled 900
null|a fall that missing time can explain|300|missing 900
null|a fall while the machine was stopped|300|fact unaccounted_ns 1200000000
slower|twice the work, with a tenth of the time stolen|2000|fact steal_ns 200000000
null|a command that failed|10|fact status 1
null|a run that was cut short|300|fact cut_short 1
null|another method|300||fact method per-task
END
side late 1000 'fact status 124' && side later 2000 'fact status 124'
says 'commands that always time out get a verdict' slower verdict later? --diff 'late?'
echo 'renamed 0 1000 entry;caller;hot' | sampled renamed 'duration_ns 2000000000'
says 'a task that matches on one side only gets none' null verdict renamed renamed renamed --diff 'a?' --task work
says '--by' 'slower work true' 'verdict name significant' b1 b2 b3 "$@" --by task
says '--task' 'unclear cold' 'verdict name' b1 b2 b3 "$@" --task other
says '--cpu' 'slower 49.83' 'verdict change_percent' b1 b2 b3 "$@" --cpu 0
same '--sort inclusive finds the caller' 'caller,true hot,true' \
	"$(readprofile b1 b2 b3 "$@" --sort inclusive --top=2 --format csv | sed 1d | cut -d, -f1,7 | xargs)"
printf 'python3.9 0 5 f\npython3.11 0 5 f\n' | sampled pythons
same 'tasks are no clones' 3 "$(readprofile pythons --diff pythons --by task --format csv 2>err | grep -c .)"

sed -n '/^readprofile after? --diff/,/^fi/p' "$top/docs/recipes.md" >recipe
for run in 1 2 3; do cp a$run before$run && cp b$run after$run; done
attempt sh recipe
matches "the docs' recipe fails a job that is slower" "$status $(cat out)" '1 *Verdict: slower*'
for run in 1 2 3; do cp a$run after$run; done
holds 'but not one that is equal' sh recipe
rm after3
attempt sh recipe
matches 'and it fails one without a verdict' "$status $(cat out)" '1 *No verdict*'
sed -n '/^for run.*--save after/p' "$top/docs/recipes.md" >recipe
also_expected=127
attempt env FAKE_CAPTURE=a1 sh -c "$(sed 's/readprofile/fake-readprofile/' recipe); echo went on"
same 'or whose recording fails' '127 ' "$status $(cat out)"
also_expected=

# shade FILE: how much green is left in the red of the hot function.
shade() {
	readprofile "$1" --diff single --format flame | grep '<title>hot ' | sed 's/.*fill="#..\(..\).*/\1/'
}
run single 1000 1000 && run double 2000 1000 && run fourfold 4000 1000
same "a flame graph's red deepens with the part that is new" '8f 71' "$(shade double) $(shade fourfold)"

# one_row NAME EXPECTED BASE-LINES NOW-LINES: the rows, for one profile and two maps.
mkprofile 16 8 1=70 4=30 >ticks
one_row() {
	printf "1000 T _stext\\n%b\\n1080 T _etext\\n" "$3" >base.symbols
	printf "1000 T _stext\\n%b\\n1080 T _etext\\n" "$4" >now.symbols
	same "$1" "$2" "$(readprofile -m now.symbols ticks --diff ticks --diff-map base.symbols --format csv --sort name 2>err |
		sed 1d | cut -d, -f1-3,10 | xargs)"
}
one_row 'another hash in each map' 'f,100,100,' '1000 t f.0123456789abcdef0123456789abcdef' '1000 t f.fedcba9876543210fedcba9876543210'
one_row 'a match by an alias' 'zz,100,100,' '1000 T old\n1000 t common' '1000 T zz\n1000 t common'
one_row 'but not by a marker, and across builds one side alone is marked' 'f,100,0,base g,0,100,now' \
	'1000 T f\n1000 T __sched_text_start' '1000 T g\n1000 T __sched_text_start'
matches 'in the table too' "$(readprofile -m now.symbols ticks --diff ticks --diff-map base.symbols)" '* gone  f *  new  g *'
one_row 'two maps of one build are one map' 'entry,70,70, tail,30,30,' \
	'1000 0030 T entry\n1010 t label\n1040 T tail' '1000 T entry\n1010 t label\n1040 T tail'
readprofile -m base.symbols ticks --save sized
readprofile -m now.symbols ticks --save plain
same 'also once they are captures' 'entry,70,70 tail,30,30' \
	"$(readprofile plain --diff sized --format csv --sort name 2>err | sed 1d | cut -d, -f1-3 | xargs)"
