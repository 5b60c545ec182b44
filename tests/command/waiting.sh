#!/bin/sh
# The reports of waits.
. tests/lib.sh

# stall FILE DISK-MS [ORIGIN-LINE...]
stall() {
	file=$1 ms=$2
	shift 2
	labelled "$file" 0 10 100 'scope command' 'command db' 'fact switches 500' "$@" <<-END
		db 0 7 entry;work 10 /db 0
		db 0 20 entry;__x64_sys_fsync;sync_file;wait_for_the_disk@fs;io_schedule;schedule 10 /db 1 blocked ${ms}000000 40000000
		db 1 1 entry;__x64_sys_fsync;sync_file;wait_for_the_disk@fs;schedule 10 /db 2 sleeping 1000000 1000000
		db 0 4 entry;__x64_sys_read;lookup;down_read;schedule 10 /db 2 blocked 99000000 50000000
		web 1 1 entry;__x64_sys_poll;do_sys_poll;schedule 11 /web 3 sleeping 600000000 600000000
	END
}
stall stall 300

prints 'the table' '1.00 s of waits in 1.00 s, 500 switches a second, the command only,
capture stall
2027-01-15 00:00:00 UTC, command db

WAITED  PERCENT  WAITS  LONGEST  STATE     IN                      CALLER
301 ms    30.10     21    40 ms  blocked   wait_for_the_disk [fs]  sync_file
 99 ms     9.90      4    50 ms  blocked   lookup                  __x64_sys_read
600 ms    60.00      1   600 ms  sleeping  do_sys_poll             __x64_sys_poll

Tasks: web 60.0%, db 40.0%
Entries: poll 60.0%, fsync 30.1%, read 9.9%
Cgroups: /web 60.0%, /db 40.0%
A short stretch has 60% of this: --time 0.30-0.40
Plain idling in poll, epoll or nanosleep, 60.0%, is ranked last
CALLER is the main one outside lock code' stall --waits
matches 'on a narrow terminal, names come before percentages' "$(COLUMNS=80 readprofile stall --waits)" \
	'*WAITED  WAITS*wait_for_the_disk [[]fs]  sync_file*__x64_sys_read*'
matches 'idling that --top leaves out is still named' "$(readprofile stall --waits --top=1)" '*wait_for_the_disk*idling*60.0%*'
gives 'the ticks are not mixed with the waits' 'work=7 *unknown*=0 total=7' stall
same '--by state' 'sleeping,601.000,2,600.000 blocked,399.000,24,50.000' "$(cells 1,2,4,5 stall --waits --by state)"
same '--by module goes by the function that waits' 'kernel,699.000 fs,301.000' "$(cells 1,2 stall --waits --by module)"
same '--by time' '0.30-0.40,600.000,do_sys_poll,web' "$(cells 1,2,6,7 stall --waits --by time --top=1)"
same 'a choice' 'do_sys_poll,600.000 wait_for_the_disk,1.000' "$(cells 1,2 stall --waits --cpu 1 --sort name)"
matches "the rate of switches is the whole run's, and a part says so" "$(readprofile stall --waits --time 0.1-0.2)" \
	'*500 switches a second overall*'
same 'a mere caller has no state' 'sync_file,0,,301.000' "$(cells 1,4,6,8 stall --waits --sort inclusive --symbol sync_file)"
refuses 'a layout of the classic format' '--waits cannot be combined with --verbose' stall --waits -v
same 'a sum adds the waits, and keeps the longest' 'lookup,198.000,8,50.000' "$(cells 1,2,4,5 stall stall --waits --symbol lookup)"
matches 'also in its stacks' "$(readprofile stall stall --waits --format folded)" '*down_read;schedule 198000
*'
same 'a saved run keeps them' "$(cells 1- stall --waits)" "$(readprofile stall --save - | cells 1- - --waits)"
matches 'callers and callees' "$(readprofile stall --waits --callers wait_for_the_disk)" \
	'*301 ms with its callees (30.10% of all)
*301 ms   100.00  sync_file*300 ms    99.67  io_schedule*1.0 ms     0.33  schedule*'
matches 'the tree' "$(readprofile stall --waits --format tree)" '* 99 ms     9.90 *__x64_sys_read > lookup > down_read*'
matches 'the flame graph' "$(readprofile stall --waits --format flame)" '*<title>sync_file (301 ms, 30.10%)</title>*'
matches 'folded stacks count microseconds' "$(readprofile stall --waits --format folded)" '*lookup;down_read;schedule 99000
*'

stall lossy 300 'fact lost_switches 12' 'fact wait_gap_ns 250000000'
matches 'lost switches are in the heading' "$(readprofile lossy --waits)" '*12 records of switches lost*waits of 250 ms are left out*'
for run in 0 1 2; do
	stall before$run 30$run
	stall after$run 60$run
	stall gappy$run 27$run 'fact wait_gap_ns 250000000'
done
same 'a gap without a count of lost records has none' 'the waits of 250 ms are left out, as switches went unseen' \
	"$(readprofile gappy0 --waits --format folded 2>&1 >out | sed 's/^readprofile: //')"
verdict() {
	readprofile --waits -J "$@" | member verdict
}
same 'a diff has a verdict with three runs a side, and not with one' '"slower" "faster" null' \
	"$(verdict after? --diff 'before?') $(verdict before? --diff 'after?') $(verdict after0 --diff before0)"
same 'nor if the waits that were left out could change it' null "$(verdict gappy? --diff 'before?')"
same 'with one, nanoseconds are no counts to take an error from' 'null false' \
	"$(readprofile --waits -J after0 --diff before0 >json; member change_low <json) $(member significant <json)"
same 'only the wait that grew is significant' 'wait_for_the_disk,true do_sys_poll,false lookup,false' \
	"$(cells 1,7 after? --diff 'before?' --waits)"
