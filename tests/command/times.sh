#!/bin/sh
# Slices of time: --by time, --time, spikes, and a recorder's folder.
. tests/lib.sh

# steady SLICES TICKS: the same work in each slice.
steady() {
	for slice in $(seq 0 $(($1 - 1))); do
		echo "daemon 0 $2 entry;steady 10 /system $slice"
	done
}

# spike FILE TICKS: 20 slices of 0.1 s, and more ticks in the two from 0.7 s on.
spike() {
	{ steady 20 10 && printf "cron 1 $2 entry;burst 20 /jobs/cron %s\n" 7 8; } | labelled "$1" 0 20 100 'kernel_ns 300000000'
}
spike spike 50
matches 'the footer points at a spike' "$(readprofile spike --top)" '*A short stretch has 40% of this: --time 0.70-0.90*'
spike bump 15
same 'but not at a bump' 0 "$(readprofile bump --top | grep -c stretch)"
same 'nor in a sum, which has gaps between its runs' 0 "$(readprofile spike spike --top | grep -c stretch)"
same 'a slice has what is furthest above its usual level' \
	'0.60-0.70,10,steady,daemon 0.70-0.80,25,burst,cron' "$(cells 1,2,4,5 bump --by time | cut -d' ' -f7,8)"
spike ripple 3
same 'even if that is not its largest' '0.70-0.80,burst,cron' "$(cells 1,4,5 ripple --by time --top=1)"
matches 'the table of slices' "$(readprofile spike --by time)" '*TIME  *TICKS  PERCENT  FUNCTION  TASK*0.70-0.80     60    20.00  burst     cron  *####*'

readprofile spike --time 0.66-0.94 -J >json
same '--time keeps the slices whose middle is in the range' '120 0.2000 "2027-01-15T00:00:00.700Z" 0.1200' \
	"$(member total <json) $(member seconds <json) $(member start <json) $(member kernel <json)"
same 'a middle at its start is in it, and one at its end is not' 60 "$(readprofile spike --time 750ms-850ms -J | member total)"
for range in soon 1 1-2x 1-2-3 25:00-26:00 2027-01-15T1-2; do
	refuses "--time $range" 'is not a range of time' spike --time $range
done
refuses 'a range that runs backwards' 'ends before it begins' spike --time 2-1
for choice in '/sys/fs/cgroup/jobs/:100' 'cron:100' '/cron:0' 'job:0' '/:300'; do
	same "--cgroup ${choice%:*}" "${choice#*:}" "$(readprofile spike --cgroup "${choice%:*}" -J 2>err | member total)"
done
matches 'two cgroups get a line in the footer' "$(readprofile spike --top)" '*Cgroups: /system 66.7%, /jobs/cron 33.3%*'
same 'and one does not' 0 "$(readprofile spike --top --task cron | grep -c Cgroups)"
steady 20 10 | labelled build 0 20 100 'command make' 'fact command_cpu_ns 200000000'
same "a part of a command's run is no run of it, and did not wait" '"second" 0' \
	"$(readprofile build --time 0-1 --diff build -J | member per) $(readprofile build --time 0-1 --top | grep -c waited)"
echo 'daemon 0 1 entry;steady' | sampled old
refuses 'a sum with format 1 has no slices' 'no slices of time' spike old --by time
same 'a saved run keeps its slices' "$(cells 1,2 spike --by time)" "$(readprofile spike --save - | cells 1,2 - --by time)"

# Three minutes across midnight, the second of them the busiest.
mkdir night
steady 60 1 | labelled night/20270115T235900.000Z.capture 86340 60 1000
steady 60 5 | labelled night/20270116T000000.000Z.capture 86400 60 1000
steady 120 1 | labelled night/20270116T000100.000Z.capture 86460 120 500
cp spike night/2027011T0000000.000Z.capture
mkdir night/20270116T000200.000Z.capture
same "a folder's slices have clock times, and the longest length" \
	'23:59:00.00-23:59:01.00,1 00:00:00.00-00:00:01.00,5 00:01:59.00-00:02:00.00,2' \
	"$(cells 1,2 night --by time | cut -d' ' -f1,61,180-)"
for range in 23:59:30-00:00:30:180 00:00-00:01:300 60-61:5 2027-01-16T00:01-00:05:120; do
	same "--time ${range%:*} in a folder" "${range##*:}" "$(readprofile night --time "${range%:*}" -J | member total)"
done
echo damaged >night/20270115T235900.000Z.capture
same 'which opens only the files in the range' 300 "$(readprofile night --time 00:00-00:01 -J | member total)"
rm night/20270115T235900.000Z.capture
refuses 'a range after the folder' 'nothing was recorded then; the run is from 2027-01-16T00:00:00.000Z to 2027-01-16T00:02:00.000Z' \
	night --time 03:00-04:00
refuses '--time with a folder and a file' 'only by itself' night spike --time 1-2

steady 60 1 | labelled night/20270116T000500.000Z.capture 86700 60 1000
matches 'a folder is one run of a diff' "$(readprofile night --diff night)" '*a verdict takes three runs*'
same 'slices double to stay within 200' '180 00:00:00.00-00:00:02.00,10' \
	"$(cells 1 night --by time | wc -w) $(cells 1,2 night --by time --top=1)"
steady 1 900 | labelled night/20270118T000000.000Z.capture 259200 1 1000
range=$(cells 1 night --by time --top=1)
matches 'over days, a slice has a date' "$range" '2027-01-1[78]T??:??:??-??:??:??'
same 'and works as it is printed' 900 "$(readprofile night --time "$range" -J | member total)"
