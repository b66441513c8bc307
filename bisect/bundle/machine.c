// What a bug report says about the machine and the settings, leaving out all that is not the JIT's business.
#include <fnmatch.h>

#include "bisect/bundle/bundle.h"
#include "shared/support/environment.h"
#include "shared/support/machine.h"

void bundle_describe_machine(struct buffer *text)
{
    static const char instruction_sets[] =
        "@(sse|ssse|avx|bmi|fma|f16c|popcnt|abm|?(v)aes|?(v)pclmulqdq|sha_ni|gfni|movbe|apx|serialize|waitpkg)*";
    AUTO_FREE char *system = machine_system();
    AUTO_FREE char *processor = machine_processor();
    AUTO_FREE_BY(text_list_free) struct text_list features = machine_processor_features();
    buffer_printf(text, "- System: %s\n- CPU: %s\n- CPU features:", system, processor);
    LIST_EACH (feature, features) {
        if (fnmatch(instruction_sets, *feature, FNM_EXTMATCH) == 0)
            buffer_printf(text, " %s", *feature);
    }
    buffer_printf(text, "\n");
}

// The runtime reads these itself, so they are not among the JIT's recorded options.
// Apps take their own configuration from DOTNET_ too, so only switches and numbers of the runtime's get through.
static bool steers_code(const char *variable)
{
    static const char knobs[] =
        "@(DOTNET|COMPlus)_@(@(Enable|TieredCompilation|ReadyToRun|gcServer)*([[:alnum:]_])=[01]|"
        "@(TieredPGO|TC_|OSR_|GCgen0size|MaxVectorT|PreferredVector)*([[:alnum:]_])=?(0x)+([[:xdigit:]]))";
    return strstr(variable, "__") == NULL && fnmatch(knobs, variable, FNM_EXTMATCH) == 0;
}

void bundle_describe_settings(const struct bundle *bundle, struct buffer *text)
{
    struct string_table lines = {0};
    AUTO_FREE_BY(text_list_free) struct text_list environment = environment_inherit();
    LIST_EACH (variable, environment) {
        if (steers_code(*variable))
            string_table_add(&lines, *variable);
    }
    for (const struct setting *added = bundle->bisection->trials.settings; added->name; added++)
        string_table_printf(&lines, "%s=%s    (set by bisect)", added->name, added->value);
    for (size_t i = 0; i < bundle->jit_options.count; i++)
        string_table_add(&lines, bundle->jit_options.rows[i]->text);
    buffer_printf(text, "\nOptions:%s\n", lines.count > 0 ? "\n" : " none in the environment.");
    for (size_t i = 0; i < lines.count; i++)
        bundle_write_block_line(text, "", lines.rows[i]->text);
    string_table_free(&lines);
}
