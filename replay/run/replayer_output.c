// Passes on what the JITs print.
#include "replay/run/replayer.h"
#include "shared/support/files.h"
#include "shared/support/text.h"

FILE *jit_output_open(const struct jit_settings *settings, struct error *error)
{
    const char *path = jit_settings_find(settings, "JitStdOutFile");
    if (path == NULL && settings->use_environment)
        path = jit_environment_value("JitStdOutFile");
    FILE *stream = path != NULL ? file_open_stream(path, "a") : stdout;
    if (stream == NULL)
        error_errno(error, "cannot open JitStdOutFile %s", path);
    return stream;
}

void jit_output_write(FILE *stream, struct span printed)
{
    if (printed.size > 0)
        text_print_safe_lines(stream, (const char *)printed.bytes, printed.size);
}

bool jit_output_close(FILE *stream, struct error *error)
{
    if (stream == NULL || stream == stdout)
        return true;
    bool failed_before = ferror(stream);
    return (fclose(stream) == 0 && !failed_before) || error_errno(error, "cannot write JitStdOutFile");
}
