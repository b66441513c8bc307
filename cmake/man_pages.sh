#!/usr/bin/env bash
# Usage: man_pages.sh PROGRAM_FOLDER OUTPUT_FOLDER
# Makes a man page for each program, and for each command of jitrr and verb of mcs, from its --help.
set -euo pipefail

PATH=$1:$PATH
output=$2
# argp then puts each description on lines of its own.
export ARGP_HELP_FMT=opt-doc-col=8,no-dup-args-note LC_ALL=C

# commands PROGRAM prints a line for each: its name and its summary.
commands() {
    "$1" --help | sed -nE '/^Example/q; s/^  ([A-Za-z]+) +/\1 /p'
}

# page SUMMARY RELATED_PAGES PROGRAM [COMMAND]
page() {
    local name=$3${4:+-$4}
    "${@:3}" --help | awk -v name="$name" -v summary="$1" -v related="$2" -v version="$version" \
        -f "$(dirname "$0")/help_to_man.awk" >"$output/$name.1"
}

# command_pages PROGRAM
command_pages() {
    local command summary
    commands "$1" | while read -r command summary; do
        page "${summary,}" "$1(1)" "$1" "$command"
    done
}

version=$(jitrr --version)
rm -rf "$output"
mkdir -p "$output"
command_pages jitrr
command_pages mcs
page "manage collections of JIT method contexts" "mcs-VERB(1) for each verb, jitrr(1), superpmi(1)" mcs
page "replay JIT method contexts, with SuperPMI's command line" "jitrr(1), mcs(1)" superpmi
# Last, because the build takes this one for all.
page "record and replay the .NET JIT" "jitrr-COMMAND(1) for each command, mcs(1), superpmi(1)" jitrr
