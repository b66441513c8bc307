# shellcheck shell=bash
# The start of every script: it goes to the top of the checkout and finds the tools that scripts/setup fetched.

set -euo pipefail

script=$(realpath "$0")
cd "$(dirname "${BASH_SOURCE[0]}")/.."
tools=${JITRR_DOWNLOADS:-$PWD/build/downloads}
# Named after their recipe, so that a change to it builds them again.
windows_libraries=$tools/windows-libraries-$(cat cmake/windows/libraries/* | cksum | tr ' ' -)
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

# As .NET names it.
this_system() {
    uname -m | sed 's/x86_64/x64/; s/aarch64/arm64/; s/^/linux-/'
}

have_sdk() {
    [[ $(dotnet --list-sdks 2>/dev/null) =~ (^|$'\n')10\. ]]
}

# A tool that the user has comes before a fetched one.
find_tools() {
    PATH=$PATH:$tools/ruff/bin:$tools/biome/bin:$tools/actionlint/bin:$tools/geckodriver/bin
    local root
    for root in "$tools/sdk" "$tools/sdk/lib/dotnet"; do
        if [[ -x $root/dotnet ]] && ! have_sdk; then
            export DOTNET_ROOT=$root
            PATH=$root:$PATH
        fi
    done
}

# set_up JOB
set_up() {
    scripts/setup "$1"
    find_tools
}

# configure FOLDER [CMAKE_OPTION...]
# It runs every time, since a package or an SDK may have come since the last.
configure() {
    local cache=$1/CMakeCache.txt before=
    # CMake keeps what a failed run found, such as that there is no compiler, and never looks again.
    if [[ -f $1/cmake_install.cmake && -f $cache ]]; then before=$(<"$cache"); else rm -rf "$cache" "$1/CMakeFiles"; fi
    CMAKE_GENERATOR=Ninja cmake -S . -U DOTNET --log-level=WARNING -B "$@" >/dev/null && return
    rm -rf "$cache" "$1"/CMakeFiles/[0-9]*
    [[ -z $before ]] || echo "$before" >"$cache"
    fail "cannot configure $1"
}

# configure_for_windows FOLDER [CMAKE_OPTION...]
configure_for_windows() {
    configure "$@" --toolchain "$PWD/cmake/windows/toolchain.cmake" "-DJITRR_HOST_BUILD=$PWD/build" \
        -DJITRR_TESTS=OFF "-DJITRR_LIBRARIES=$windows_libraries"
}

# A script's help is the comment at its top.
if [[ ${1:-} == --help || ${1:-} == -h ]]; then
    sed -n '2,/^$/s/^# \?//p' "$script"
    exit 0
fi
