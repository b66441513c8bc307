# shellcheck shell=bash
# Completion for jitrr, mcs and superpmi. It reads their --help, so it always fits the installed version.

# The commands of jitrr, or the verbs of mcs.
_jitrr_commands() {
    "$@" --help 2>/dev/null | sed -nE '/^Example/q; s/^  ([A-Za-z]+) .*/\1/p'
}

_jitrr_options() {
    "$@" --help 2>/dev/null | sed -nE 's/^ {1,6}(-[^ ]+( [^ ]+)*).*/ \1/p' | grep -oE -- ' --?[A-Za-z][A-Za-z_0-9-]*'
}

_jitrr() {
    local program=${1/#\~/$HOME} current=$2 words="" i
    local command=("$program") name=${program##*/} first=1
    COMPREPLY=()
    for ((i = 1; i < COMP_CWORD; i++)); do
        # The rest is the command line of another program.
        if [[ ${COMP_WORDS[i]} == -- ]]; then
            ! declare -F _command_offset >/dev/null || _command_offset $((i + 1))
            return
        fi
    done

    if [[ $name == jitrr && ${COMP_WORDS[1]} =~ ^(mcs|superpmi)$ ]] && ((COMP_CWORD > 1)); then
        name=${COMP_WORDS[1]} first=2
        command+=("$name")
    fi
    [[ $name == superpmi ]] || ((COMP_CWORD == first)) || command+=("${COMP_WORDS[first]}")
    if [[ $name != superpmi ]] && ((COMP_CWORD == first)); then
        words="$(_jitrr_commands "${command[@]}") --help --version"
        [[ $name != jitrr ]] || words+=" mcs superpmi"
    elif [[ $current == -* ]]; then
        words=$(_jitrr_options "${command[@]}")
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _jitrr jitrr mcs superpmi
