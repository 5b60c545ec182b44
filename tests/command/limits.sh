#!/bin/sh
# Endless and huge inputs, under caps on processor time and memory that quadratic work would break.
. tests/lib.sh
make_small

# Sanitizers and emulators reserve far more address space than they use.
if ENDINGS='' sh -c 'ulimit -v 131072; readprofile -V; exit' >out 2>&1; then
	memory=131072
else
	memory=unlimited
	echo 'skip the cap on memory: this build cannot start under it'
fi
uncapped=$(command -v readprofile)
printf '#!/bin/sh\nulimit -t 60; ulimit -v %s; exec "%s" "$@"\n' $memory "$uncapped" >readprofile
chmod +x readprofile
PATH=$PWD:$PATH

refuses '/dev/zero as the profile' 'limit of 4 GiB' -m small.map /dev/zero
refuses 'with -i' 'limit of 4 GiB' -i /dev/zero
refuses '/dev/zero as the map' '/dev/zero:1: binary data' -m /dev/zero small
fails 'endless text as the profile' 'not a profile' sh -c 'yes | readprofile -m small.map -'
fails 'endless counters' 'limit of 4 GiB' sh -c '{ cat small; yes; } 2>yes.err | readprofile -m small.map -'
fails 'endless text as the map' 'limit of 512 MiB' sh -c 'yes "# a comment that goes on and on and on" | readprofile -m - small'
fails 'an endless symbol' 'limit of 512 MiB' sh -c 'yes "ffffffff81000000 T the_same_symbol_again" | readprofile -m - small'
if [ $memory != unlimited ]; then
	fails 'endless counters under --force, within 1 GB' 'limit of 30 million bins' sh -c \
		"ulimit -v 1000000; { cat small; yes; } 2>yes.err | $uncapped --force -m small.map -"
fi
cp small sparse
dd if=/dev/null of=sparse bs=1 seek=4294967300 2>err
refuses 'a file over the limit' 'limit of 4 GiB' -m small.map sparse
dd if=/dev/null of=sparse bs=1 seek=4294967296 2>err
map vast.map '0 T _stext' '0 T a' '3fffffff0 T _etext'
gives 'a profile right at the limit' 'a=16 *unknown*=0 total=16' -m vast.map sparse

long=$(printf '%04089d' 0 | tr 0 n)
map line.map '1000 T _stext' "1000 T $long" '1080 T _etext'
gives 'a line of 4096 bytes' "$long=12 *unknown*=4 total=12" -m line.map - <small
sed "s/\$/$(printf '\r')/" line.map >crlf.map
gives 'also with CRLF' "$long=12 *unknown*=4 total=12" -m crlf.map - <small
map line.map '1000 T _stext' "1000 T ${long}n" '1080 T _etext'
refuses 'a line of 4097' 'line.map:2: *4096 bytes' -m line.map - <small

# symbols COUNT FORMAT STRIDE END
symbols() {
	awk -v count="$1" -v format="%x $2\n" -v stride="$3" -v end="$4" \
		'BEGIN { print "0 A _stext"; for (i = count - 1; i >= 0; i--) printf format, i * stride, i; print end, "T _etext" }'
}

symbols 300000 'T alias%d' 0 100000 >aliases.map
mkprofile 16 65536 0-65534=1 >aliases
gives '300,000 aliases of one address' 'alias0=65535 *unknown*=0 total=65535' aliases --symbol alias299999
symbols 8000 'T alias%d' 0 100000 >fewer.map
mkprofile 16 65536 0-999=1 >some
same '8,000 aliases on each line of a bin' 1001 "$(readprofile -m fewer.map some -b --format csv | wc -l)"
cp aliases.map again.map
cp aliases again
gives 'in two maps that have to agree' 'alias0=131070 *unknown*=0 total=131070' aliases again

mkprofile 0x100000 2 0=5 >crowd
for type in T d; do
	symbols 100000 "$type symbol%d" 8 200000 >crowd.map
	same "one bin over 100,000 symbols of type $type" 200002 "$(readprofile crowd -s --sort name 2>err | grep -c .)"
done
symbols 100000 't static' 8 200000 >crowd.map
same 'one bin over 100,000 namesakes in a diff' 'static,5,5' "$(readprofile crowd --diff crowd --format csv 2>err | sed 1d | cut -d, -f1-3)"
mkprofile 16 131072 0-49999=2 >spread
cp crowd.map spread.map
same '100,000 namesakes with bins of their own' 'static,5,100000' \
	"$(readprofile spread --diff crowd --format csv 2>err | sed 1d | cut -d, -f1-3)"
same 'and in callgrind' 50000 "$(readprofile spread --format callgrind 2>err | grep -c '^fn=.* static@')"

awk 'BEGIN { for (i = 0; i < 2000; i++) print "task" i % 50, i % 256, 1, "entry;f" i % 40 ";g" i % 47 ";h" i % 53 }' | sampled wide
# shellcheck disable=SC2046 # they are a thousand words
same 'a sum of 1,000 captures' 2000000 "$(readprofile $(yes wide | head -n 1000) | all_ticks)"
if [ $memory != unlimited ]; then
	mkcapture 150000 256 all >large
	for count in 4 24; do
		# shellcheck disable=SC2046 # they are many words
		cost peak$count "$uncapped" $(yes large | head -n $count) >out
	done
	near 'memory stays flat over many large captures' 30 "$(cut -d' ' -f3 peak4)" "$(cut -d' ' -f3 peak24)"
fi
awk 'BEGIN { for (i = 0; i < 513; i++) stack = stack ";f"; print "task 0 1 " substr(stack, 2) }' | sampled deep
refuses 'a stack over the limit' 'deep:5*limit of 512 frames' deep
awk 'BEGIN { for (i = 0; i < 512; i++) stack = stack ";f"; print "task 0 1 " substr(stack, 2) }' | sampled deep
for format in tree folded flame pprof callgrind; do
	holds "one right at it, as $format" readprofile deep --format $format
done
