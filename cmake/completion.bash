# shellcheck shell=bash
# Completion for jitrr, mcs and superpmi. It reads their --help, so it always fits the installed version.

# The commands of jitrr, or the verbs of mcs.
_jitrr_commands() {
    "$1" --help 2>/dev/null | sed -nE '/^Example/q; s/^  ([A-Za-z]+) .*/\1/p'
}

_jitrr_options() {
    "$@" --help 2>/dev/null | sed -nE 's/^ {1,6}(-[^ ]+( [^ ]+)*).*/ \1/p' | grep -oE -- ' --?[A-Za-z][A-Za-z_0-9-]*'
}

_jitrr() {
    local program=${1/#\~/$HOME} current=$2 words="" i
    local command=("$program")
    COMPREPLY=()
    for ((i = 1; i < COMP_CWORD; i++)); do
        # The rest is the command line of another program.
        if [[ ${COMP_WORDS[i]} == -- ]]; then
            ! declare -F _command_offset >/dev/null || _command_offset $((i + 1))
            return
        fi
    done

    [[ ${program##*/} == superpmi ]] || ((COMP_CWORD == 1)) || command+=("${COMP_WORDS[1]}")
    if [[ ${program##*/} != superpmi ]] && ((COMP_CWORD == 1)); then
        words="$(_jitrr_commands "$program") --help --version"
    elif [[ $current == -* ]]; then
        words=$(_jitrr_options "${command[@]}")
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _jitrr jitrr mcs superpmi
