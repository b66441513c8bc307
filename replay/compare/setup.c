#include "replay/compare/setup.h"

#include <stdarg.h>
#include <stdlib.h>

#include "shared/support/memory.h"
#include "shared/support/text.h"

void diff_setup_alert(struct diff_setup *setup, enum alert_weight weight, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_list_take(&setup->alerts, safe_vformat(format, arguments));
    va_end(arguments);
    if (weight > setup->worst_alert)
        setup->worst_alert = weight;
}

void diff_setup_free(struct diff_setup *setup)
{
    for (struct side_setup *side = setup->sides; side < setup->sides + SIDE_COUNT; side++) {
        free(side->subject);
        free(side->jit);
        free(side->build);
        free(side->path);
        free(side->reason);
        text_list_free(&side->options);
        free(side->replay_command);
    }
    text_list_free(&setup->inputs);
    free(setup->fingerprint);
    text_list_free(&setup->metrics);
    text_list_free(&setup->alerts);
    text_list_free(&setup->warnings);
    *setup = (struct diff_setup){0};
}
