#include "shared/format/jit_options.h"

#include "shared/base/bytes.h"

bool jit_option_makes_output(const char *name)
{
    // Checked builds have hundreds of options, so these go by the words in a name, not by a list of names.
    static const char *const words[] = {"Disasm", "Dasm",  "Dump",     "Log",       "Path",    "Dir",
                                        "Csv",    "Stats", "Verbose",  "Print",     "Measure", "Timing",
                                        "Trace",  "Xml",   "JitOrder", "InlineData"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        for (const char *at = strstr(name, words[i]); at != NULL; at = strstr(at + 1, words[i])) {
            char next = at[strlen(words[i])];
            if (next < 'a' || next > 'z')
                return true;
        }
    }
    return strstr(name, "File") != NULL;
}
