#!/bin/sh
# Runs a program under test, and notes in $ENDINGS how it ended: witness.sh PROGRAM [ARGUMENT...]
# A pipeline or a command substitution would lose that status. lib.sh reads the notes.
[ -n "$ENDINGS" ] || exec "$@"
"$@"
status=$?
broken_pipe=141
case " 0 $broken_pipe $MAY_END_WITH " in
*" $status "*) echo expected ;;
*) echo "$* ended with status $status" ;;
esac >>"$ENDINGS"
exit $status
