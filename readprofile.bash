# shellcheck shell=bash
# Completion for readprofile(8). The options and their words come from --help.

_readprofile()
{
	local cur prev words cword split i
	local choices

	_init_completion -s || return
	for ((i = 1; i < cword; i++)); do
		if [[ ${words[i]} == --run ]]; then
			_command_offset $((i + 1))
			return
		fi
	done

	case $prev in
	--format | --sort | --by | --event)
		choices=$("$1" --help | cut -c 6- | sed -n "/^$prev /,/ or /p" | cut -c 24- | sed 's/,//g; s/ or / /')
		;;
	--color) [[ $split == true ]] && choices='auto never always' ;;
	--enable) [[ $split == true ]] && choices='2 schedule,2 kvm,2' ;;
	--top | --watch) [[ $split == true ]] && return ;;
	--pid) _pids && return ;;
	--symbol | --exclude | --annotate | --callers | --task | --cgroup | --cpu | --time | --lookup) return ;;
	--duration | --count | --keep | --frequency | --multiplier | -M) return ;;
	esac
	[[ -z $choices && $cur == -* ]] && choices=$("$1" --help | sed -n 's/^ ... \(--[a-z-]*\).*/\1/p')

	if [[ -n $choices ]]; then
		mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$cur")
	else
		_filedir
	fi
}

complete -F _readprofile readprofile
