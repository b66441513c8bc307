#include "mcs/verb.h"
#include "shared/interface/layout.h"

static bool run(struct request *request, struct error *error)
{
    (void)request, (void)error;
    char text[GUID_TEXT_SIZE];
    puts(guid_format(&layout_default()->guid, text));
    return true;
}

const struct verb print_jit_ee_version_verb = {
    .name = "printJITEEVersion",
    .usage = "",
    .summary = "Print the newest JIT-EE GUID that this build knows",
    .details = "'mcs info' prints the GUID of a collection.",
    .example = "",
    .run = run,
};
