#include "report/files.h"

#include <unistd.h>

enum {
    COST_ROWS_SHOWN = 10
};

static bool is_standard_output(const char *path)
{
    return path != NULL && (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0);
}

bool report_files_take_stdout(const struct report_files *files)
{
    return is_standard_output(files->json_path) || is_standard_output(files->details_path);
}

bool report_files_open(struct report_files *files, const struct inputs *inputs, struct error *error)
{
    const char *folder = files->folder;
    return inputs_spare(inputs, files->json_path, error) && inputs_spare(inputs, files->details_path, error) &&
           (folder == NULL || folder_make_writable(folder, error)) &&
           (files->json_path == NULL || (files->json = output_open(files->json_path, error)) != NULL) &&
           (files->details_path == NULL || (files->details = output_open(files->details_path, error)) != NULL);
}

bool report_fill(struct output **opened, report_writer *write, const void *data, struct error *error)
{
    struct output *output = *opened;
    *opened = NULL;
    if (output == NULL)
        return true;
    if (write(output_stream(output), data, error))
        return output_commit(output, error);
    output_discard(output);
    return false;
}

bool report_write_in(const char *folder, const char *name, report_writer *write, const void *data, struct error *error)
{
    char *path = must_format("%s/%s", folder, name);
    struct output *output = output_open(path, error);
    free(path);
    return output != NULL && report_fill(&output, write, data, error);
}

static struct document summarize(const struct result *result, const char *folder, bool is_for_terminal)
{
    struct document document = {.is_for_terminal = is_for_terminal};
    if (result->setup.kind == RUN_REPLAY)
        summarize_replay(&document, result);
    else if (result->setup.kind == RUN_TPDIFF)
        summarize_costs(&document, result, COST_ROWS_SHOWN);
    else
        summarize_diffs(&document, result, folder);
    return document;
}

void report_print_summary(FILE *stream, const struct result *result, const char *folder)
{
    struct document document = summarize(result, folder, true);
    if (folder != NULL) {
        char *safe = safe_copy(folder);
        document_add(&document, BLOCK_PARAGRAPH, "Report: %s%sindex.html", safe, path_ends_with(safe, "/") ? "" : "/");
        free(safe);
    }
    document_write(&document, stream);
}

static bool write_markdown(FILE *stream, const void *document, struct error *error)
{
    (void)error;
    markdown_write(stream, document);
    return true;
}

static bool write_folder(const char *folder, const struct result *result, struct error *error)
{
    bool has_code = result->setup.kind != RUN_TPDIFF;
    if (has_code && !listings_write(result, folder, error))
        return false;
    struct document summary = summarize(result, folder, false);
    bool written = report_write_in(folder, "summary.md", write_markdown, &summary, error) &&
                   report_write_in(folder, "details.csv", report_write_details, result, error) &&
                   (!has_code || report_write_in(folder, "diff.sarif", report_write_sarif, result, error)) &&
                   report_write_in(folder, "index.html", has_code ? report_write_diff_page : report_write_cost_page,
                                   result, error);
    document_free(&summary);
    return written;
}

bool report_files_write(struct report_files *files, const struct result *result, struct error *error)
{
    // The JSON is last, so that a script can take it as the sign that a shard is complete.
    return (files->folder == NULL || write_folder(files->folder, result, error)) &&
           report_fill(&files->details, report_write_details, result, error) &&
           report_fill(&files->json, report_write_json, result, error);
}

void report_files_close(struct report_files *files)
{
    output_discard(files->json);
    output_discard(files->details);
    files->json = files->details = NULL;
}
