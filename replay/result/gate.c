// What a result means for the exit status.
#include "replay/result/result.h"
#include "replay/run/replayer.h"

uint64_t result_over_limit(const struct result *result)
{
    uint64_t count = 0;
    LIST_EACH (each, result->differences) {
        const struct difference *method = *each;
        count += result->setup.fail_on >= 0 && !method->changes.profile_only &&
                 percent_change(method->bytes[SIDE_BASE], method->bytes[SIDE_DIFF]) > result->setup.fail_on;
    }
    return count;
}

uint64_t result_forbidden_sites(const struct result *result)
{
    uint64_t count = 0;
    for (enum change_kind kind = 0; kind < CHANGE_KIND_COUNT; kind++)
        count += result->setup.fail_on_new & 1U << kind ? result->sites[SIDE_DIFF][kind] : 0;
    return count;
}

uint64_t result_unverified(const struct result *result)
{
    return result->setup.verifies ? result_ok(result) - result->all.compared : 0;
}

int result_status(const struct result *result)
{
    const struct setup *setup = &result->setup;
    if (result->damaged > 0 || setup->worst_alert == ALERT_IS_ERROR || result_unverified(result) > 0)
        return POOL_FAILED;
    bool has_gate = setup->fail_on >= 0 || setup->fail_on_new != 0;
    bool differed = has_gate ? result_over_limit(result) > 0 || result_forbidden_sites(result) > 0 ||
                                   setup->worst_alert == ALERT_FAILS_GATE
                             : result->differences.count > result->profile_only || result->mismatches.contexts > 0;
    return replay_exit_status(result->failed > 0 || setup->worst_alert == ALERT_IS_FAILURE, differed,
                              result->missed > 0 || (result->unexplained > 0 && setup->fail_on_new != 0));
}
