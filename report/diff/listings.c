#include <errno.h>
#include <inttypes.h>

#include "report/diff/hunks.h"
#include "report/files.h"
#include "shared/support/files.h"

// The contexts whose listings are ours, one on each line. Upstream's tools, and people, use the same file names.
#define MANIFEST_NAME ".jitrr-listings"

static char *listing_path(const char *folder, enum side side, uint64_t context)
{
    return must_format("%s/%s/%" PRIu64 ".dasm", folder, side_name(side), context);
}

static bool remove_listings_of(const char *folder, uint64_t context, struct error *error)
{
    bool removed = true;
    for (enum side side = 0; removed && side < SIDE_COUNT; side++) {
        char *path = listing_path(folder, side, context);
        removed =
            system_file_remove(path) || errno == ENOENT || error_errno(error, "cannot remove the old listing %s", path);
        free(path);
    }
    return removed;
}

static bool remove_earlier(const char *folder, const char *manifest_path, struct error *error)
{
    FILE *manifest = file_open_stream(manifest_path, "r");
    if (manifest == NULL)
        return errno == ENOENT || error_errno(error, "cannot read %s", manifest_path);
    bool removed = true;
    for (char line[32]; removed && fgets(line, sizeof line, manifest) != NULL;)
        removed = remove_listings_of(folder, strtoull(line, NULL, 10), error);
    fclose(manifest);
    return removed;
}

static bool write_manifest(const struct result *result, const char *path, struct error *error)
{
    struct buffer lines = {0};
    LIST_EACH (method, result->differences) {
        if (difference_is_listed(*method))
            buffer_printf(&lines, "%" PRIu64 "\n", (*method)->context);
    }
    bool written = output_save(path, buffer_text(&lines), lines.size, error);
    buffer_free(&lines);
    return written;
}

static bool write_pair(const struct result *result, const struct difference *difference, const char *folder,
                       struct error *error)
{
    struct buffer text = {0};
    bool written = true;
    for (enum side side = 0; written && side < SIDE_COUNT; side++) {
        char *path = listing_path(folder, side, difference->context);
        written = spool_read(&result->spool, difference->listings[side], &text, error) &&
                  output_save(path, text.bytes, text.size, error);
        free(path);
    }
    buffer_free(&text);
    return written;
}

bool listings_write(const struct result *result, const char *folder, struct error *error)
{
    bool written = true;
    for (enum side side = 0; written && side < SIDE_COUNT; side++) {
        char *own = must_format("%s/%s", folder, side_name(side));
        written = folder_make_writable(own, error);
        free(own);
    }
    // In this order, a run that is killed leaves no listing that the manifest lacks.
    char *manifest = must_format("%s/" MANIFEST_NAME, folder);
    written = written && remove_earlier(folder, manifest, error) && write_manifest(result, manifest, error);
    free(manifest);
    LIST_EACH (method, result->differences)
        written = written && (!difference_is_listed(*method) || write_pair(result, *method, folder, error));
    return written;
}

void listings_diff(const char *folder, uint64_t context, struct buffer *hunks)
{
    char *base = listing_path(folder, SIDE_BASE, context);
    char *diff = listing_path(folder, SIDE_DIFF, context);
    hunks_append(hunks, base, diff);
    free(base);
    free(diff);
}
