#!/bin/sh
# util-linux's flags and layouts, and the right values where util-linux has wrong ones.
. tests/lib.sh
make_small

prints 'the default report' '    12 a                                          0.2143
     9 b                                          0.1250
     4 *unknown*
    12 total                                      0.0938' -m small.map -p small
matches 'a note says that the rows overlap' "$(cat err)" 'readprofile: rows overlap*smaller shift*'
prints '-v' '0000000000001000 a                                            12   0.2143
0000000000001038 b                                             9   0.1250
     4 *unknown*
0000000000000000 total                                        12   0.0938' -vm small.map small
prints '-s' '    12 a                                          0.2143
	0x1000	a+0	3
	0x1010	a+0x10	0
	0x1020	a+0x20	0
	0x1030	a+0x30	9
     9 b                                          0.1250
	0x1030	b-0x8	9
	0x1040	b+0x8	0
	0x1050	b+0x18	0
	0x1060	b+0x28	0
     4 *unknown*
    12 total                                      0.0938' -s -m small.map small
per_bin='a:
	1000	3
	1030	9
  total				12
b:
	1030	9
  total				9
     4 *unknown*
    12 total                                      0.0938'
prints '-b' "$per_bin" -b -m small.map small
prints '-b overrides -s' "$per_bin" -sb -m small.map small

map three.map '1000 T _stext' '1000 T a' '1020 T idle' '1030 T last_bin_only' '1040 T _etext'
mkprofile 16 4 1=5 >three
gives 'a symbol without ticks has no row' 'a=5 *unknown*=0 total=5' -m three.map three
same 'and without shared ticks there is no note' '' "$(cat err)"
gives '-a' 'a=5 idle=0 last_bin_only=0 *unknown*=0 total=5' -a -m three.map three
prints '-ab' 'a:
	1000	0
	1010	5
  total				5
idle:
	1020	0
     0 *unknown*
     5 total                                      0.0781' -ab -m three.map three
mkprofile 16 8 0=9 3=1 >tenth
attempt readprofile -m small.map tenth
same 'a tenth shared gives no note' '0 ' "$status $(cat err)"
mkprofile 16 8 0=8 3=1 >ninth
attempt readprofile -m small.map ninth
matches 'a ninth does' "$status $(cat err)" '0 *rows overlap (11% shared)*'

mkprofile 32 4 >coarser
refuses '-i with two steps' 'coarser: has step 32, but small has step 16' -i small coarser
prints '-i' 'Sampling_step: 16' -i -p small
prints '-it' 16 -it small
prints '-i ignores the other flags' 'Sampling_step: 16' -ivabsn -m no-such-map small
gives '-t alone changes nothing' "$small_rows" -t -m small.map small
gives 'long options' "$small_rows" --mapfile small.map --profile=small --no-auto
gives 'the last -m wins' "$small_rows" -m no-such-map -m small.map small
matches '-V' "$(readprofile -V)" 'readprofile [0-9]*.[0-9]*'

cp small kept
refuses '-r on a saved profile' 'small: not the running kernel' -r -m small.map -p small
refuses '-M on a saved profile' 'small: not the running kernel' -M10 -p small
refuses '-r on a missing file' 'missing: No such file' -r -p missing
holds 'they change and create nothing' sh -c 'cmp small kept && test ! -e missing'

mkprofile 16 8 2=7 >ending
map ending.map '1000 T _stext' '1000 T hot' '1030 T next' '1034 T later' '1080 T _etext'
gives "a function's last bin is its own" 'hot=7 *unknown*=0 total=7' -m ending.map ending
mkprofile 16 8 0-2=4294967295 >large
gives 'sums pass 2^32' 'a=12884901885 *unknown*=0 total=12884901885' -m small.map large
mkprofile 16 8 0=65536 >round
gives 'a counter of 65536 swaps no bytes' 'a=65536 *unknown*=0 total=65536' -m small.map round
long=$(printf '%0511d' 0 | tr 0 n)
map long.map '1000 T _stext' "1000 T $long" '1080 T _etext'
gives 'a name of 511 bytes' "$long=12 *unknown*=4 total=12" -m long.map - <small

fails 'a failed write is an error' 'standard output: No space' sh -c 'readprofile -m small.map small >/dev/full'
fails 'also for -V' 'standard output: No space' sh -c 'readprofile -V >/dev/full'
make_demo
readprofile -ab demo 2>err | head -n 1 >out
same 'a closed pipe is quiet' '1 ' "$(grep -c : out) $(cat err)"
(trap '' PIPE && readprofile -ab demo 2>err | head -n 1 >out)
same 'also if SIGPIPE is ignored' '1 ' "$(grep -c : out) $(cat err)"

same 'the example has a display of its own' 'a+48: 9 ticks' "$(hottest small.map small)"
