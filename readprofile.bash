# shellcheck shell=bash
# Completion for readprofile(8).

_readprofile()
{
	local cur prev words cword split i
	local options='--mapfile --profile --no-auto --force --since --verbose --all --histbin
		--counters --top --sort --symbol --exclude --format --json --color --output-file
		--diff --diff-map --annotate --vmlinux --lookup --info --terse --save --enable
		--duration --run --watch --count --reset --multiplier --help --version'
	local choices

	_init_completion -s || return
	for ((i = 1; i < cword; i++)); do
		if [[ ${words[i]} == --run ]]; then
			_command_offset $((i + 1))
			return
		fi
	done

	case $prev in
	--format) choices='classic table json csv svg callgrind pprof' ;;
	--sort) choices='ticks load name address' ;;
	--color) [[ $split == true ]] && choices='auto never always' ;;
	--enable) [[ $split == true ]] && choices='2 schedule,2 kvm,2' ;;
	--top | --watch) [[ $split == true ]] && return ;;
	--symbol | --exclude | --annotate | --lookup | --duration | --count | --multiplier | -M) return ;;
	esac
	[[ -z $choices && $cur == -* ]] && choices=$options

	if [[ -n $choices ]]; then
		mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$cur")
	else
		_filedir
	fi
}

complete -F _readprofile readprofile
