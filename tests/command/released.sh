#!/bin/sh
# What users have saved or written for an earlier release. Never change the files in tests/released.
. tests/lib.sh
cp -R "$top"/tests/released/* .

prints 'a pair saved by 1.0 opens whole' "$(cat pair.txt)" -av pair
gives 'a capture of format 1, from the buffer' 'alpha=5 beta=18 gamma=3 *unknown*=3 total=26' buffer-1
matches 'with its origin' "$(readprofile buffer-1 -J)" \
	'*"mode": "cpu"*"command": "make", "release": "6.12.0", "build_id": "0123abcd", "start": "2027-01-02T12:00:00.000Z", "seconds": 2.0000, "runs": 1, "cpus": 2, "tick_ns": 4000000*"missing": 11, "time": {"kernel": 0.1600, "user": 1.0000, "idle": 2.8400, *'
prints 'and from the sampler' 'a task;entry;*unknown* 1
a task;entry;bpf_prog_0123_filter 2
a task;entry;write_file 4
swapper;entry 8' sampler-1 --format folded
same 'which has its modules and CPUs' 'kernel,8 ext4,4 bpf,2 *unknown*,1 0,7 3,8' \
	"$({ readprofile sampler-1 --by module --format csv && readprofile sampler-1 --by cpu --sort name --format csv; } 2>err |
		grep -v ^name | cut -d, -f1,2 | xargs)"

prints 'a capture of format 2 opens whole' "$(cat sampler-2.txt)" sampler-2 --by pid --format folded
prints 'with its waits' "$(cat waits-2.txt)" sampler-2 --waits --by state --format folded
same 'a program written for 2.0 reads it' "$(readprofile sampler-2 --format folded | awk '{ sum += $NF } END { print sum, sum }')" "$(program-2.0 sampler-2)"

for first in pair buffer-1; do
	matches "a program written for 1.0 reads $first" "$(program-1.0 $first pair saved)" 'alpha=10 beta=36 total=52
*:*>* total=52
beta 4 58 cpu'
done
gives 'and what it saves reads here' 'alpha=10 beta=36 gamma=6 *unknown*=6 total=52' saved

sed -n '/^readprofile capture format/,/^end /p' "$top/readprofile.5" >example
prints "the manual's example" 'dd;vfs_write;ext4_match 17' example --format folded
