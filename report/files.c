// Puts each report in its file.
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "report/json/json.h"
#include "report/report.h"
#include "shared/support/memory.h"

static bool make_folders(const char *folder, enum side side, struct error *error)
{
    char *path = must_format("%s/%s/", folder, side_name(side));
    bool made = true;
    for (char *slash = path; made && (slash = strchr(slash + 1, '/')) != NULL;) {
        *slash = '\0';
        made = mkdir(path, 0777) == 0 || errno == EEXIST || error_errno(error, "cannot make the folder %s", path);
        *slash = '/';
    }
    made = made && (access(path, W_OK) == 0 || error_errno(error, "cannot write in %s", path));
    free(path);
    return made;
}

static bool is_standard_output(const char *path)
{
    return path != NULL && (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0);
}

bool report_files_take_stdout(const struct report_files *files)
{
    return is_standard_output(files->json_path) || is_standard_output(files->details_path);
}

bool report_files_open(struct report_files *files, struct error *error)
{
    if (files->folder != NULL) {
        if (!make_folders(files->folder, SIDE_BASE, error) || !make_folders(files->folder, SIDE_DIFF, error))
            return false;
        if (access(files->folder, W_OK) != 0)
            return error_errno(error, "cannot write in %s", files->folder);
    }
    return (files->json_path == NULL || (files->json = output_open(files->json_path, error)) != NULL) &&
           (files->details_path == NULL || (files->details = output_open(files->details_path, error)) != NULL);
}

typedef bool report_writer(FILE *stream, const struct diff_result *result, struct error *error);

// Takes the output, and leaves NULL in its place.
static bool fill(struct output **opened, report_writer *writer, const struct diff_result *result, struct error *error)
{
    struct output *output = *opened;
    *opened = NULL;
    if (output == NULL)
        return true;
    if (writer(output_stream(output), result, error))
        return output_commit(output, error);
    output_discard(output);
    return false;
}

static struct output *open_in(const char *folder, const char *name, struct error *error)
{
    char *path = must_format("%s/%s", folder, name);
    struct output *output = output_open(path, error);
    free(path);
    return output;
}

static bool write_in(const char *folder, const char *name, report_writer *writer, const struct diff_result *result,
                     struct error *error)
{
    struct output *output = open_in(folder, name, error);
    return output != NULL && fill(&output, writer, result, error);
}

static bool write_folder(const char *folder, const struct diff_result *result, struct error *error)
{
    if (!listings_write(result, folder, error))
        return false;
    struct output *summary = open_in(folder, "summary.md", error);
    if (summary == NULL)
        return false;
    report_write_markdown(output_stream(summary), result, folder);
    return output_commit(summary, error) && write_in(folder, "details.csv", report_write_details, result, error) &&
           write_in(folder, "diff.sarif", report_write_sarif, result, error) &&
           write_in(folder, "index.html", report_write_page, result, error);
}

bool report_files_write(struct report_files *files, const struct diff_result *result, struct error *error)
{
    // The JSON is last, so that a script can take it as the sign that a shard is complete.
    return (files->folder == NULL || write_folder(files->folder, result, error)) &&
           fill(&files->details, report_write_details, result, error) &&
           fill(&files->json, result_write_json, result, error);
}

void report_files_close(struct report_files *files)
{
    output_discard(files->json);
    output_discard(files->details);
    files->json = files->details = NULL;
}
