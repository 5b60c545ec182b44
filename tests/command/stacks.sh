#!/bin/sh
# A sampled run: its table, groups and choices, callers, tree and folded stacks.
. tests/lib.sh
make_small
make_stacks

prints 'the table says what, why and who' '100 ticks in 1.00 s, sampler at 1000 Hz, capture run
kernel 0.10 s, user 0.20 s, idle 1.70 s of 2 CPUs

TICKS  PERCENT  TOTAL  NAME             CALLER
   50    50.00  50.00  lock             write_file  ############################
   25    25.00  55.00  write_file [fs]  write       ##############
   10    10.00  10.00  walk             read        ######
    8     8.00  78.00  write            entry       ####
    5     5.00   5.00  *unknown*                    ###
    2     2.00  95.00  entry                        #

Tasks: dd 78.0%, cat 17.0%, swapper 5.0%
Entries: entry 95.0%, *unknown* 5.0%
Modules: kernel 70.0%, fs 25.0%, *unknown* 5.0%
TOTAL is the percent with callees; CALLER is the main one outside lock code' run --top
gives 'the classic report keeps its columns' 'lock=50 write_file=25 walk=10 write=8 entry=2 *unknown*=5 total=95' run --sort ticks

# columns NAME EXPECTED FIELDS ARGUMENT...: those fields of the CSV's rows.
columns() {
	name=$1 expected=$2 fields=$3
	shift 3
	same "$name" "$expected" "$(readprofile --format csv "$@" | sed 1d | cut -d, -f"$fields" | tr '\n' ' ' | sed 's/ $//')"
}
columns '--sort inclusive adds the callers, and recursion counts once' \
	'entry,,95 write,,78 write_file,fs,55 lock,,50 read,,15 walk,,10' 1,9,10 run --sort inclusive
columns 'and --top takes those' 'entry write' 1 run --sort inclusive --top=2
matches 'JSON has the module and the time' "$(readprofile run -J)" \
	'*"source": "sampler"*"time": {"kernel": 0.1000, "user": 0.2000, "idle": 1.7000, *"module": "fs", "inclusive": 55}*'
columns '--by task' 'dd,78,78.00 cat,17,17.00 swapper,5,5.00' 1- run --by task
columns '--by cpu' '0,63 1,37' 1,2 run --by cpu
columns '--by module' 'kernel,70 fs,25 *unknown*,5' 1,2 run --by module
matches "JSON's groups" "$(readprofile run --by task -J --top=1)" '*"groups": [[]
  {"name": "dd", "ticks": 78, "percent": 78.00}
]}'
columns '--task, of which percentages then are' 'walk,10,58.82 lock,5,29.41 entry,2,11.76' 1,5,7 run --task 'c?t' --sort ticks
columns '--cpu' 'cat,17 dd,15 swapper,5' 1,2 run --cpu 1,3-5 --by task
columns 'both' 'lock,15' 1,5 run --cpu 1 --task dd
same "a choice has its own kernel time, and no user time" '0.017 null' \
	"$(readprofile run --task cat -J | member kernel | awk '{ print $1 + 0 }') $(readprofile run --task cat -J | member user)"
attempt readprofile run --task nobody
same 'a choice of nothing says so' '0 readprofile: --task: no sample is of a task that matches nobody' "$status $(cat err)"
refuses 'a bad list of CPUs' "'2-1' is not a list of CPUs" run --cpu 2-1
for option in '--by task' '--by cpu' '--task dd' '--cpu 0'; do
	# shellcheck disable=SC2086 # they are two words
	refuses "$option of the buffer" 'small: *no callers, tasks or CPUs*--run' small $option
done
matches "a module's function has offsets" "$(readprofile run --annotate write_file)" 'write_file [[]fs] at 0x*25   100.00    +0x10 *'

sampled other <<'END'
dd 0 7 entry;send@net;write_file@fs
END
columns 'a sum has the modules of both' 'write_file,32,fs,62 send,0,net,7' 1,5,9,10 other run --sort inclusive --symbol send --symbol write_file
readprofile other run --save sum
same 'in any order, and also once saved' "$(readprofile run other --format folded)" "$(readprofile sum --format folded)"
printf '%s\n' 'readprofile capture format 1' 'text 100000 unsized' 'step 16' | seal >buffer
refuses 'the two sources do not add up' 'buffer: its source is buffer, but that of run is sampler' run buffer
sed -n 's/^symbol \([^ ]*\) 100 t /\1 t /p; /^module/q' run | sed 's/^/00000/; s/^0*\(.....\) /c00\1 /' >run.symbols
printf '%s\n' 'c0000000 T _stext' 'c00ff000 t unused' 'c0100000 T _etext' >>run.symbols
matches 'a map gives the core addresses and idle symbols' "$(readprofile run -m run.symbols -av)" \
	'*00000000c00ff000 unused *0000000000* write_file  *25*'

prints '--callers' '100 ticks in 1.00 s, sampler at 1000 Hz, capture run
kernel 0.10 s, user 0.20 s, idle 1.70 s of 2 CPUs

write
78 ticks with its callees (78.00% of all), 8 its own (8.00%)

  TICKS  PERCENT  CALLER
     78   100.00  entry                                    ####################

  TICKS  PERCENT  CALLEE
     55    70.51  write_file [fs]                          ##############
     15    19.23  lock                                     ####' run --callers write
matches 'in JSON' "$(readprofile run --callers lock -J | tr -d '\n')" \
	'*"name": "lock", "module": null, "ticks": 50, "inclusive": 50, "callers": [[]  {"name": "write_file", "module": "fs", "ticks": 30, "percent": 60.00},  {"name": "write", *"ticks": 15, *"read", *"ticks": 5, *], "callees": [[]]}'
same 'a function is not its own caller' '"walk" "read"' "$(readprofile run --callers walk -J | grep -o '"name": [^,]*' | cut -d' ' -f2 | tr '\n' ' ' | sed 's/ $//')"
attempt readprofile small --callers a
matches 'without stacks it says how to get them' "$status $(cat out err)" '1 readprofile: *no callers*--run*'

tree() {
	readprofile --format tree "$@" | sed '1,/TICKS/d'
}
# shellcheck disable=SC2016 # the backquotes are twigs
{
	same 'the tree' '     95    95.00      2  entry
     78    78.00      8  +-write
     55    55.00     25  | +-write_file [fs]
     30    30.00     30  | | `-lock
     15    15.00     15  | `-lock
     15    15.00         `-read
     10    10.00     10    +-walk > walk > walk
      5     5.00      5    `-lock
      5     5.00      5  *unknown*' "$(tree run)"
	same 'with --callers it leads to the function' '     50    50.00         lock
     30    30.00         +-write_file [fs] < write < entry
     15    15.00         +-write < entry
      5     5.00         `-read < entry' "$(tree run --callers lock)"
}
awk 'BEGIN { for (i = 1; i <= 300; i++) print "t 0", i, "top;middle" i % 10 ";leaf" i }' | sampled wide
holds 'a large tree fits two screens' test "$(readprofile wide --format tree | wc -l)" -le 50
same 'and -a shows all of it' 311 "$(tree wide -a | grep -c .)"

prints 'folded stacks' 'cat;entry 2
cat;entry;read;lock 5
cat;entry;read;walk;walk;walk 10
dd;entry;write 8
dd;entry;write;lock 15
dd;entry;write;write_file 25
dd;entry;write;write_file;lock 30
swapper;*unknown* 5' run --format folded
prints '--symbol and --exclude choose whole stacks' 'dd;entry;write 8
dd;entry;write;lock 15' run --format folded --symbol write --exclude 'write_*'
prints 'a profile without stacks has stacks of one frame' '*unknown* 4
a 12' small --format folded

sampled hostile <<'END'
#\x20a\x3b"b</script>\x0a\x1b 0 3 f\x3bg;</script>"\x01\x2012
END
prints 'odd names stay one frame each' '\x23 a\x3b"b</script>\x0a\x1b;f\x3bg;</script>"\x01\x2012 3' hostile --format folded
for format in table tree json csv svg flame callgrind; do
	same "and no control byte gets into $format" '' \
		"$(readprofile hostile --format $format | tr -d '\n -~\200-\377')"
done
same 'nor into the tasks' '' "$(readprofile hostile --by task | tr -d '\n -~')"
long=$(printf '%070d' 0 | tr 0 n)
sampled long <<END
task 0 3 caller_$long;short
task 0 2 caller;$long@module
END
same 'long names fit 80 columns' '' "$(COLUMNS=80 readprofile long --top | awk 'length > 80')"

sampled locks <<'END'
t 0 60 entry;__x64_sys_openat;alloc_fd;_raw_spin_lock;native_queued_spin_lock_slowpath
t 0 20 do_syscall_64;ksys_read;a;spread
t 0 15 do_syscall_64;ksys_read;b;spread
t 0 15 do_syscall_64;ksys_read;asm_sysvec_apic_timer_interrupt;handle_softirqs;net_rx_action;spread
t 0 10 asm_exc_page_fault;clear_page
t 0 5 ret_from_fork;kthread;worker_thread;process_one_work;wb_workfn
END
matches 'CALLER skips lock code, and has its share if that is under a half' "$(readprofile locks --top=2)" \
	'* native_queued_spin_lock_slowpath  alloc_fd *spread  *a (40%)*'
same '--by entry, where the innermost wins' 'openat,60 read,35 softirq NET_RX,15 page fault,10 work wb_workfn,5' \
	"$(cells 1,2 locks --by entry)"
same '--by combines with --callers' 'read,35 softirq NET_RX,15' \
	"$(cells 1,2 locks --by entry --callers spread)"

sampled recursive <<'END'
t 0 10 main;a;f;f;f
t 0 25 main;b;f
t 0 40 main;c;f;g
END
same 'the main caller is by own ticks, or by inclusive ones if sorted by those' 'b c' \
	"$(for key in ticks inclusive; do readprofile recursive --top --sort $key --symbol f | awk '$4 == "f" { print $5 }'; done | xargs)"

for suffix in json:'{"map"*' csv:'name,*' folded:'cat;*' svg:'*data-name*'; do
	readprofile run --output-file "report.${suffix%%:*}"
	matches "a file that ends in .${suffix%%:*} gets that format" "$(cat "report.${suffix%%:*}")" "${suffix#*:}"
done
echo 'a-very-long-nam 0 5 entry' | sampled long
same "a task's whole name matches its cut form" 5 "$(readprofile long --task a-very-long-name-indeed -J | member total)"

echo 't 0 5 do_syscall_64;vm_mmap_pgoff;do_mmap
t 0 4 do_syscall_64;__x64_sys_execve;vm_mmap_pgoff
t 0 3 do_syscall_64;__do_sys_newfstat
t 0 2 do_syscall_64;sys_newuname;asm_common_interrupt' | sampled calls
same 'a call has the name that users know, also after a tail call' 'mmap,5 execve,4 fstat,3 irq,2' "$(cells 1,2 calls --by entry)"

cp "$top/tests/released/sampler-2" labelled
for choice in '--pid 412,9:12' '--cgroup /system.slice:12' '--cgroup db.*:12' '--time 0.02-0.04:12' '--time 12:00:00.00-12:00:00.01:5'; do
	# shellcheck disable=SC2086 # it is two words
	same "${choice%:*}" "${choice##*:}" "$(set -f && readprofile labelled ${choice%:*} -J | member total)"
done
same '--by time has every slice, in order' '0.00-0.01,5 0.01-0.02,0 0.02-0.03,7 0.03-0.04,5' \
	"$(cells 1,2 labelled --by time)"
refuses 'a range outside the run' 'nothing was recorded then' labelled --time 5-6
mkdir rebooted
cp labelled rebooted/20270102T120000.000Z.capture
sed 's/^start_ns 17988912/start_ns 17988913/; s/from_ns 17988912/from_ns 17988913/; s/ vfs_write/ renamed/' labelled |
	seal >rebooted/20270102T120140.000Z.capture
refuses 'a folder with two kernels names their ranges' '--time 2027-01-02T12:00:00.000Z-2027-01-02T12:01:40.000Z' rebooted
for range in $(sed -n 's/^  --time //p' err | xargs); do
	same 'and each of those reads' 17 "$(readprofile rebooted --time "$range" -J | member total)"
done
matches 'a reversed flame graph has the callers above the function' \
	"$(readprofile run --callers lock --format flame | grep -o 'data-name="[a-z_]*' | cut -d'"' -f2 | head -n 3 | xargs)" 'all lock *'
refuses 'format 1 has no pids' 'no pids' run --by pid
matches "a wait's row is the first function outside the scheduler" "$(readprofile labelled --waits -J)" \
	'*"name": "io_wait"*"wait_ms": 9.0*"waits": 2, "longest_ms": 6.0*"state": "blocked"*'
refuses 'a run without waits has none to show' 'no waits were recorded' run --waits

if needs 'Rust names' c++filt; then
	for hash in 7qX3kPz9aBc 9zY1aTr5cDe; do
		echo "t 0 500 entry;_RNvCs${hash}_5rnull8queue_rq" | sampled "rust-$hash"
	done
	set -- rust-*
	same 'Rust names are readable' 500 "$(readprofile "$1" --callers rnull::queue_rq -J | member inclusive)"
	same 'and match without their hashes' 'rnull::queue_rq,500,500' \
		"$(readprofile "$1" --diff "$2" --format csv 2>err | sed 1d | cut -d, -f1-3)"
fi
