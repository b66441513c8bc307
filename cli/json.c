#include "cli/json.h"

bool cli_commit_json(struct output *output, const json_t *object, struct error *error)
{
    json_dumpf(object, output_stream(output), JSON_INDENT(2) | JSON_REAL_PRECISION(4));
    fputc('\n', output_stream(output));
    return output_commit(output, error);
}

bool cli_save_json(const char *path, const json_t *object, struct error *error)
{
    struct output *output = output_open(path, error);
    return output != NULL && cli_commit_json(output, object, error);
}
