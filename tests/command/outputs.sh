#!/bin/sh
# --output-file and --save: a file appears whole, and nothing else is harmed or given away.
. tests/lib.sh
make_small
make_demo
mkprofile 16 8 0=1 >earlier
cp small moved
sed 's/^1/ffff9/' small.map >moved.map

prints '--output-file prints nothing' '' small --output-file report
same 'and holds the report' "$(readprofile small 2>err)" "$(cat report)"

for option in --output-file --save; do
	echo precious >kept
	refuses "$option: an input error" 'missing' -m missing small $option kept
	fails "$option: a write that fails half way" 'kept: File too large' sh -c "ulimit -f 8; readprofile demo $option kept"
	same "$option: both leave the file as it was, and no part behind" precious "$(cat kept && find . -name '.readprofile*')"

	chmod 640 kept
	ln -sf kept link
	readprofile small $option link 2>err
	same "$option: a link is followed, and the mode kept" './kept 0' "$(find . -name kept -perm 640) $(grep -c precious kept)"
	rm kept
	readprofile small $option link 2>err
	holds "$option: also to a file that is not there yet" test -L link -a -s kept

	ln -f small hard
	for input in small small.map ./hard earlier; do
		refuses "$option $input" 'will not write over the input' small --since earlier $option $input
	done
	refuses "$option onto another input's map" 'will not write over the input moved.map' small moved $option moved.map
	# shellcheck disable=SC2094 # that is the mistake to be caught
	refuses "$option onto standard input" 'will not write over' -m small.map - $option small <small
done
gives 'the inputs are intact' "$small_rows" small
cp small.map System.map
readprofile small --save System
holds '--save System leaves System.map alone' cmp System.map small.map
refuses 'one file cannot take both' 'both the capture and the report' small --top --save both --output-file ./both

if chown 1234:1234 report 2>err; then
	readprofile small --output-file report 2>err
	same 'a file keeps its owner' ./report "$(find . -name report -user 1234 -group 1234)"
else
	echo 'skip keeping the owner: needs root'
fi

mkfifo pipe
exec 3<>pipe
readprofile small --output-file pipe 2>err
echo end >&3
same 'a pipe is written in place' "$(cat report && echo end)" "$(sed /^end/q <&3)"
echo earlier >log
readprofile small --output-file /dev/stdout >>log 2>err
same '/dev/stdout appends to a log' "$(echo earlier && cat report)" "$(cat log)"

readprofile small --output-file closed 2>&-
holds 'with stderr closed, the note does not land in the file' cmp closed report
fails 'with stdout closed, that is an error' 'standard output: Bad file' sh -c 'readprofile small >&-'
mkfifo broken
# shellcheck disable=SC2094 # this leaves a pipe without a reader
exec 4<>broken 5>broken 4<&-
readprofile small --output-file piped 2>&5
same 'with stderr a closed pipe, the report is not lost' "$(cat report)" "$(cat piped && find . -name '.readprofile*')"

# A pair's map was a copy of kallsyms, for its owner's eyes only.
chmod 600 moved.map
umask 022
for options in -v -J '--format csv' '--annotate a' --top '--format svg' '--format callgrind' '--format flame' ''; do
	rm -f file
	# shellcheck disable=SC2086 # they are several words
	readprofile moved $options --output-file file 2>err
	printf '%s:%s:%s ' "$options" "$(find file -perm 600 | grep -c .)" "$(grep -c -m 1 ffff9 file)"
done >modes
same 'a file with secret addresses is private, and the others have none' \
	'-v:1:1 -J:1:1 --format csv:1:1 --annotate a:1:1 --top:0:0 --format svg:0:0 --format callgrind:0:0 --format flame:0:0 :0:0 ' "$(cat modes)"
matches '-m gives an export addresses' "$(readprofile -m small.map small --format callgrind 2>err)" '*0x1030 9*'
