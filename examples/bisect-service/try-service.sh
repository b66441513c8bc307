#!/bin/sh
# Usage: jitrr bisect --exit-code 1 -- try-service.sh COMMAND...
# One trial of a service: start, warm up, probe, stop. To use it for yours, change warm_up and probe.
# Exit status: 0 the answer was right, 1 it was wrong, 2 the trial could not be made.
set -u

log=$(mktemp) || exit 2
"$@" >"$log" 2>&1 &
service=$!
trap 'kill "$service" 2>/dev/null; wait "$service" 2>/dev/null; rm -f "$log"' EXIT

give_up() {
    cat "$log"
    echo "try-service.sh: $1" >&2
    exit 2
}

get() {
    curl --silent --show-error --fail --noproxy '*' "$@"
}

# The service picks a free port and prints its address, as ASP.NET Core does with --urls http://127.0.0.1:0.
wait_for_address() {
    until address=$(grep -o -m 1 'http://127\.0\.0\.1:[0-9]*' "$log"); do
        kill -0 "$service" 2>/dev/null || give_up "the service ended before it listened"
        sleep 0.05
    done
}

# A method climbs a tier after 30 calls and a quiet 100 ms, and may have two tiers to climb.
warm_up() {
    for _ in 1 2 3 4 5; do
        get "$address/price?request=[1-40]" >/dev/null || give_up "the service failed while it warmed up"
        sleep 0.25
    done
}

probe() {
    answer=$(get "$address/price")
    echo "the price is '$answer'"
    [ "$answer" = 120 ]
}

wait_for_address
warm_up
probe
