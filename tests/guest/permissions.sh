#!/bin/sh
# In a guest without the buffer: what keeps a user from sampling, and that the message names it.
. tests/guest/guest-lib.sh
depends_on_timing
settings=/proc/sys/kernel

fails "Debian's level 3" 'run it as root*perf_event_paranoid is 3*CAP_SYS_ADMIN*set it to 0*readprofile --enable' \
	as_user readprofile --run touch started
holds 'and the command is not run' test ! -e started
echo 2 >$settings/perf_event_paranoid
fails 'level 2' 'run it as root, or with CAP_PERFMON*perf_event_paranoid is 2*set it to 1*cannot serve --only-command' \
	as_user readprofile --only-command --run true
echo 1 >$settings/perf_event_paranoid
fails 'level 1 is not enough for the whole machine' 'perf_event_paranoid is 1*set it to 0' as_user readprofile --duration 1
matches "but it is for one's own command" "$(as_user readprofile --top=1 --only-command --run busy threads 1)" \
	'* chacha_permute *Tasks: second thread *'
fails "and not for root's" "another user's process" as_user readprofile --pid 1 --duration 1

echo 0 >$settings/perf_event_paranoid
echo 32 >$settings/perf_event_mlock_kb
matches 'a low RLIMIT_MEMLOCK makes the rings smaller' \
	"$(as_user "sh -c 'ulimit -l 0; readprofile -J --top=1 --run busy threads 1'")" '*"sampler"*chacha_permute*'
echo 0 >$settings/perf_event_mlock_kb
fails 'until none fits' 'RLIMIT_MEMLOCK' as_user "sh -c 'ulimit -l 0; readprofile --duration 1'"
echo 516 >$settings/perf_event_mlock_kb

cat /proc/kallsyms >kernel.map
echo 2 >$settings/kptr_restrict
attempt readprofile -m kernel.map --duration 1
matches 'hidden addresses' "$status $(cat err)" '1 *addresses are hidden*CAP_SYSLOG*kptr_restrict*'
same 'root is not told to be root' '' "$(head -n 1 err | grep 'as root')"
echo 0 >$settings/kptr_restrict

fails 'a seccomp filter' 'seccomp filter*container' busy forbid readprofile --duration 1

busy threads 600 &
in_namespace() {
	unshare -p -f "$@" readprofile --by task --format csv --run busy fork 1 | awk -F, 'NR > 1 && $3 > 15 { print $1 }' | sort | xargs
}
same 'in a pid namespace, the tasks outside are unknown, not idle' '*unknown* fork' "$(in_namespace -m --mount-proc)"
same "also with the other namespace's /proc" '*unknown* fork' "$(in_namespace)"
kill $!
sleep 1
holds 'and an idle CPU is still idle' test "$(unshare -p -f readprofile -J --duration 1 | member total)" -lt 200
