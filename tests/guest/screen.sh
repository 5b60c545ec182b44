#!/bin/sh
# In a guest with profiling on: what needs a terminal, in tmux.
. tests/guest/guest-lib.sh
depends_on_timing

screen() {
	tmux capture-pane -p
}

shows() {
	screen | grep -q -- "$1"
}

widest() {
	screen | awk '{ if (length > most) most = length } END { print most }'
}

is_wider_than() {
	[ "$(widest)" -gt "$1" ]
}

# Whether the alternate screen is on, the cursor shown and long lines wrapped, and the tty's modes.
state() {
	tmux display-message -p '#{alternate_on} #{cursor_flag} #{wrap_flag}'
	stty -g -F "$(tmux display-message -p '#{pane_tty}')"
}

# The shell reads its commands from a FIFO, so that no line editor changes the tty's modes.
mkfifo commands
# shellcheck disable=SC2016 # it is for that shell to expand
LC_ALL=C.utf8 tmux -f /dev/null new-session -d -e LC_ALL=C -x 80 -y 24 \
	'trap : INT; while read -r line <commands; do clear; (eval "$line"); echo "status $?"; done'

run() {
	echo "$1" >commands
}

before=$(state)
random_bytes 600 &

run 'echo earlier text; exec readprofile --watch=0.5'
holds '--watch draws the table' eventually shows chacha_permute
matches 'on the alternate screen, without a cursor' "$(state)" '1 0 *'
matches 'with its heading on top' "$(screen | head -n 1)" '* ticks in * s, sampler at 997 Hz*'
tmux resize-window -x 120 -y 24
holds 'it follows a wider window' eventually is_wider_than 100
tmux resize-window -x 60 -y 15
sleep 2
matches 'and a smaller one' "$(screen)" '[0-9]* ticks in *chacha_permute*Tasks: dd*CALLER*'
tmux resize-window -x 80 -y 24
tmux send-keys C-c
holds 'Ctrl-C ends it' eventually shows 'status 0'
same 'and leaves the terminal as it was' "$before" "$(state)"
matches 'with the earlier text, and the last frame' "$(tmux capture-pane -p -S -30)" '*earlier text*chacha_permute*'

for signal in TERM:143 HUP:129 QUIT:131 USR1:138; do
	run 'exec readprofile --watch=0.5'
	eventually shows 'q quit$'
	killall "-${signal%:*}" readprofile
	holds "SIG${signal%:*} ends it" eventually shows "status ${signal#*:}"
	same 'and leaves the terminal as it was' "$before" "$(state)"
done

# press KEY NAME PATTERN: after the key, the screen shows that.
press() {
	tmux send-keys "$1"
	holds "$2" eventually shows "$3"
}
run 'exec readprofile --watch=0.5 --waits --pid '"$(pidof dd)"
eventually shows WAITED
press w 'w switches from waits to CPU time' 'chacha_permute  *chacha_block_generic'
press Enter "Enter shows a row's callers and callees" CALLEE
press Enter 'and goes on from there' '^chacha_block_generic$'
press Escape 'Esc goes back' '^chacha_permute$'
press Escape 'to the table' 'NAME  *CALLER'
press b 'b groups by task' 'TASK$'
press Enter 'Enter on a group shows its functions' 'task dd'
press Space 'Space pauses' Paused
paused=$(screen)
sleep 1.5
same 'and the screen stands still' "$paused" "$(screen)"
second=$(screen | awk '/^ *[0-9]+ +[0-9.]+ +[0-9.]+  [a-z_]/ && ++rows == 2 { print $4 }')
tmux send-keys Down
press Enter 'an arrow chooses another row' "^$second\$"
press s 's saves the interval' 'Saved as .*Z.capture'
matches 'which is a whole capture' "$(readprofile ./*Z.capture)" '*chacha_permute*'
press '?' '? lists the keys' 'Any key goes back'
press x 'until the next key' CALLEE
press q 'q ends it' 'status 0'
holds 'and leaves the last frame' shows CALLEE
run 'exec readprofile ./*Z.capture'
holds 'a sampled run is a table on a terminal' eventually shows 'NAME  *CALLER'

run 'exec readprofile --watch=600'
holds 'it says what it is waiting for' eventually shows 'Measuring for 600 s'
tmux send-keys q
holds 'q ends it' eventually shows 'status 0'

tmux new-window 'ash -i'
tmux send-keys 'readprofile --watch=0.5' Enter
eventually shows chacha_permute
tmux send-keys C-z
eventually shows Stopped
tmux send-keys 'bg; sleep 1; fg; echo "status $?"' Enter
sleep 4
tmux send-keys q
holds 'also after Ctrl-Z, bg and fg' eventually shows 'status 0'
tmux kill-window

run 'exec readprofile --top --duration 1'
eventually shows status
matches 'a bare --top fits the screen' "$(tmux capture-pane -p -S -1)" '*[0-9] ticks in *Tasks: dd*status 0*'

run 'exec readprofile --watch=0.3 --count 2'
eventually shows 'status 0'
holds 'the last frame of --count stays' shows chacha_permute

run 'exec readprofile --top=3 --duration 600'
holds '--duration counts down' eventually shows '59[0-8] s left'
tmux send-keys C-c
eventually shows status
matches 'Ctrl-C reports early' "$(screen)" '[0-9]* ticks in *chacha_permute*status 0*'

run 'exec readprofile --top=3 --run sh -c "echo started; exec sleep 600"'
eventually shows started
sleep 1
tmux send-keys C-c
eventually shows status
matches 'Ctrl-C during --run still reports' "$(screen)" '*chacha_permute*status 130*'

killall dd
make_demo
run "exec readprofile --top=1 $(yes demo | head -n 300 | xargs)"
holds 'a long sum shows its progress' eventually shows 'Summing profile [0-9]* of 300'
tmux kill-server
