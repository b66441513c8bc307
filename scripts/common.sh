# shellcheck shell=bash
# The start of every script: it goes to the top of the checkout and finds the tools that scripts/setup fetched.

set -euo pipefail

script=$(realpath "$0")
cd "$(dirname "${BASH_SOURCE[0]}")/.."
tools=${JITRR_DOWNLOADS:-$PWD/build/downloads}
export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1

say() {
    echo "== $*" >&2
}

fail() {
    echo "scripts/${script##*/}: $*" >&2
    exit 1
}

have() {
    command -v "$1" >/dev/null
}

have_sdk() {
    [[ $(dotnet --list-sdks 2>/dev/null) =~ (^|$'\n')10\. ]]
}

# A tool that the user has comes before a fetched one.
find_tools() {
    PATH=$PATH:$tools/ruff/bin:$tools/biome/bin:$tools/geckodriver/bin
    local root
    for root in "$tools/sdk" "$tools/sdk/lib/dotnet"; do
        if [[ -x $root/dotnet ]] && ! have_sdk; then
            export DOTNET_ROOT=$root
            PATH=$root:$PATH
        fi
    done
}

# set_up JOB: runs scripts/setup, unless that has done the job since it last changed.
set_up() {
    local stamp
    stamp=$tools/set-up/$1-$HOSTNAME-$(cksum <scripts/setup | tr ' ' -)
    if [[ ! -e $stamp ]]; then
        scripts/setup "$1"
        mkdir -p "${stamp%/*}" && touch "$stamp"
    fi
    find_tools
}

# configure FOLDER [CMAKE_OPTION...]
configure() {
    [[ ! -f $1/build.ninja || $# -gt 1 ]] || return 0
    [[ -f $1/CMakeCache.txt ]] || set -- "$@" -G Ninja
    cmake -S . -B "$@" --log-level=WARNING >/dev/null
}

# A script's help is the comment at its top.
if [[ ${1:-} == --help || ${1:-} == -h ]]; then
    sed -n '2,/^$/s/^# \?//p' "$script"
    exit 0
fi
