#include "replay/report/details_file.h"

#include "replay/report/report.h"

bool details_file_open(struct details_file *file, const char *path, bool has_two_sides, struct error *error)
{
    *file = (struct details_file){.has_two_sides = has_two_sides, .rows.setup.fail_on = -1};
    return path == NULL || (file->output = output_open(path, error)) != NULL;
}

bool details_file_add(struct details_file *file, const struct comparison *comparison, struct error *error)
{
    struct difference *unused;
    return file->output == NULL || diff_result_add(&file->rows, comparison, &unused, error);
}

bool details_file_commit(struct details_file *file, struct error *error)
{
    if (file->output == NULL)
        return true;
    FILE *stream = output_stream(file->output);
    if (!diff_result_finish(&file->rows, error) ||
        !(file->has_two_sides ? report_write_details : report_write_replay_details)(stream, &file->rows, error))
        return false;
    struct output *output = file->output;
    file->output = NULL;
    return output_commit(output, error);
}

void details_file_close(struct details_file *file)
{
    output_discard(file->output);
    diff_result_free(&file->rows);
}
