#!/bin/sh
# In a guest without the buffer: the sampler on five workloads, beside perf and /proc/stat.
. tests/guest/guest-lib.sh
depends_on_timing
load_modules af_alg algif_hash wp512
mount_ext4

# names WORKLOAD GLOB: one screen has its task first, and a row with this function and caller.
names() {
	(cd disk && readprofile --top --save "../$1" --run busy "$1" 2) >screen
	COLUMNS=80 readprofile --top "$1" >narrow
	matches "$1: the screen names the function" "$(cat screen)" "*$2*"
	matches "$1: and the task" "$(grep ^Tasks: screen)" "Tasks: $1 [3-9][0-9].*"
	same "$1: it fits 80 columns, and has no idle loop" '' "$(awk 'length > 80 || /safe_halt|default_idle/' narrow)"
}
names files ' ext4_* [[]ext4] '
names hash ' wp512_process_buffer [[]wp512] * wp512_update'
names tcp ' tcp_sendmsg_locked * tcp_sendmsg'
names pipe ' pipe_write * vfs_write'
names fork ' do_user_addr_fault * exc_page_fault'

# A fork's time is spread so thinly that its cause has a sure place only with its callees.
matches 'fork: --sort inclusive names the cause' "$(readprofile fork --sort inclusive --top=40)" \
	'* copy_process * kernel_clone*'
same 'nothing was left switched on' 0 "$(cat /sys/kernel/profiling)"
matches '--by module' "$(readprofile files --by module --format csv | cut -d, -f1 | xargs)" 'name kernel ext4 jbd2*'
same 'every address in ext4 has a name' 0 "$(readprofile files -J | member unknown)"
same 'a capture has no address' '' "$(grep -a ffffffff files | grep -v fffffffe)"

# Both shares of perf's five busiest functions lie within four standard errors, or two points.
beside_perf() {
	(cd disk && readprofile --save ../ours --frequency 1201 --run \
		perf record -q -o ../perf.data -g -e cpu-clock:k -F 997 --no-bpf-event -B -N busy "$1" 4)
	perf report -q --stdio -g none --sort sym --children -n 2>/dev/null | tr -d % |
		awk '$4 == "[k]" { print $5, $2, $1, $3 }' | sort -k2,2nr >theirs
	readprofile ours --task "$1" --sort inclusive --format csv |
		awk -F, 'NR > 1 { print $1, $5, $10 }' >mine
	same "$1: own and inclusive shares agree with perf's" '5 agree' "$(awk '
		function agree(ticks, percent) {
			p = percent / 100; gap = ticks / all - p
			return gap * gap <= 16 * p * (1 - p) * (1 / all + 1 / samples) || gap * gap < 0.0004
		}
		FILENAME == "mine" { own[$1] += $2; inclusive[$1] += $3; all += $2; next }
		{ samples += $4 }
		FNR <= 5 { name[FNR] = $1; self[FNR] = $2; children[FNR] = $3 }
		END {
			for (i = 1; i <= 5; i++)
				if (agree(own[name[i]], self[i]) && agree(inclusive[name[i]], children[i])) good++
				else print name[i], self[i], children[i], own[name[i]], inclusive[name[i]], all
			print good, "agree"
		}' mine theirs)"
}
beside_perf hash
beside_perf files
umount disk

# While the host stalls a guest, its timer skips samples: the run with most ticks was stalled least.
for run in 1 2 3; do
	readprofile -J --output-file report$run --run sh -c "head -n 1 /proc/stat >stat$run; busy hash 3; head -n 1 /proc/stat >>stat$run"
	echo "$(member total <report$run) $run"
done >totals
run=$(sort -nr totals | awk 'NR == 1 { print $2 }')
mv "report$run" report && mv "stat$run" stat
near "ticks times their length are /proc/stat's kernel time" 15 \
	"$(awk '{ time = ($4 + $7 + $8) / 100 - time } END { print time }' stat)" \
	"$(awk "BEGIN { print $(member total <report) * $(member tick_ns <report) / 1e9 }")"
near 'kernel, user and idle time make up the interval of two CPUs' 15 \
	"$(awk "BEGIN { print 2 * $(member seconds <report) }")" \
	"$(awk "BEGIN { print $(member kernel <report) + $(member user <report) + $(member idle <report) }")"

readprofile -J --duration 2 >report
holds 'an idle machine has next to no ticks' test "$(member total <report)" -lt 200
near 'and is idle' 15 4 "$(member idle <report)"
matches 'softirq work on an idle CPU is counted' \
	"$(readprofile --task swapper --format folded --run busy fork 2)" '*swapper;*do_idle;*softirq*'

tasks() {
	readprofile --by task --format csv "$@" | awk -F, 'NR > 1 && $3 > 15 { print $1 }' | sort | xargs
}
busy hash 600 &
other=$!
same 'the whole machine is the default' 'fork hash' "$(tasks --run busy fork 1)"
same '--only-command' pipe "$(tasks --only-command --run sh -c 'busy pipe 1')"
same '--pid' hash "$(tasks --pid $other --pid $other --run busy fork 1)"
same '--task' fork "$(tasks --task 'f*' --run busy fork 1)"
taskset -p 2 $other >/dev/null
same '--cpu' hash "$(tasks --cpu 1 --run taskset 1 busy fork 1)"
matches '--by cpu' "$(readprofile --by cpu --format csv --duration 1)" '*
1,*,9[0-9].*'
kill $other
busy threads 600 &
other=$!
sleep 1
same '--pid has the threads that were there' 'second thread' "$(tasks --pid $other --duration 1)"
kill $other
sh -c 'sleep 3; busy pipe 2; exit' &
other=$!
same 'and the children and the name that come later' pipe "$(tasks --pid $other --duration 5)"
wait $other
refuses 'a process that is not there' 'no process 999999' --pid 999999 --duration 1
refuses 'cycles without a counter' 'no counter of cycles' --event cycles --duration 1

address=$(awk '$3 == "wp512_update" { print $1 }' /proc/kallsyms)
matches '--lookup knows modules' "$(readprofile --lookup "$address")" 'wp512_update+0x0/0x* [[]wp512]'
matches '--annotate does too' "$(readprofile --annotate wp512_process_buffer --run busy hash 1)" \
	'wp512_process_buffer [[]wp512] at 0xffffffffc*PERCENT* +0x*'
sed 's/^ffffffff/ffffff00/' /proc/kallsyms >link.map
matches '-m gives the core, wherever it was linked' "$(readprofile -m link.map --format csv --run busy hash 1)" \
	"*,,0xffffff00*wp512_update,,0x$address*"
sed 's/ ksys_write$/ renamed/' link.map >other.map
refuses "and another build's is refused" 'other.map: another build' -m other.map --duration 1

for format in json csv svg flame folded callgrind pprof table; do
	readprofile --format $format --output-file $format.out --run busy hash 0.3
done
same 'files with live addresses are private' 'csv.out json.out' "$(find . -name '*.out' -perm 600 | cut -c 3- | sort | xargs)"
same 'and the others have none' 'csv.out json.out' "$(grep -l -e ffffffff -e "$(printf '\377\377\377\377')" ./*.out | cut -c 3- | xargs)"
