#!/bin/sh
# The live screen's keys, with a fake in place of the sampler.
. tests/lib.sh
needs 'the live screen' script || exit 0
if [ "$(cat /sys/kernel/profiling 2>/dev/null || echo 0)" -gt 1 ]; then
	echo "skip the live screen: in this mode of the kernel's, intervals come from its buffer"
	exit
fi
labelled run 0 1 100 'fact switches 9' <<'END'
dd 0 30 entry;write;copy 10 /a 0
cat 1 20 entry;read;walk 11 /b 0
cat 1 1 entry;read;disk;schedule 11 /b 0 blocked 5000000 5000000
END
escape=$(printf '\033')
down="${escape}[B" up="${escape}[A" left="${escape}[D" enter=$(printf '\r')

# press KEYS [OPTION]: types them once there is a frame, quits, and prints the frame that is left.
# shellcheck disable=SC2094 # the typist watches the screen
press() {
	: >screen
	rm -f ended
	{
		for _ in $(seq 600); do
			if [ -e ended ] || grep -q 'Tasks:' screen; then break; fi
			sleep 0.05
		done
		printf '%sq' "$1"
	} | FAKE_CAPTURE=run NO_COLOR=1 TERM=xterm script -qec "stty cols 100 rows 30; fake-readprofile --watch=0.05 $2; : >ended" /dev/null >screen
	tr -d '\r' <screen | sed -n '/?1049l/,$p'
}
matches 'q leaves the last frame' "$(press '')" '*50 ticks*copy*walk*Tasks: dd*'
matches 'Enter shows the callers of the chosen row' "$(press "$down$enter")" '*walk
20 ticks with its callees*CALLER*read*'
matches 'the cursor stops at both ends' "$(press "$up$down$down$down$up$enter")" '*copy
30 ticks with*'
matches 'Enter goes on to a caller, and Left goes back' "$(press "$enter$enter$enter$left")" '*write
30 ticks with*'
matches 'to the row that was chosen' "$(press "$down$enter$left$enter")" '*walk
20 ticks with*'
matches 'b goes through the kinds' "$(press bb)" '* CPU*'
matches 'and back to functions' "$(press bbbbbbbb)" '* NAME *'
matches "Enter shows a group's functions" "$(press "b$down$enter")" '*20 ticks*task cat*100.00  walk*'
matches 'w switches from waits to ticks' "$(press w --waits)" '*50 ticks*copy*'
matches 'and back' "$(press ww --waits)" '*5.0 ms of waits*disk*'
rm ended
printf 'b%ssq' "$enter" | FAKE_CAPTURE=run TERM=xterm script -qec 'fake-readprofile --watch=60' /dev/null >screen
matches 'keys before the first interval do nothing' "$(cat screen) $(ls)" '*Measuring for 60 s* run
screen'
press 'w? ' >out
matches 'without --waits it says so, and ? lists the keys' "$(cat screen)" '*only with --waits*Up, Down*'
press ' s' >out
matches 'Space pauses' "$(cat screen)" '*Paused*'
same 's saves the interval' 50 "$(readprofile ./*.capture -J | member total)"
