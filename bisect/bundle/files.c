#include "bisect/bundle/bundle.h"
#include "record/launch/collect.h"
#include "shared/collection/output.h"

bool bundle_prepare(const char *folder, struct error *error)
{
    if (folder[0] == '\0')
        return error_set(error, "-o needs a directory's name");
    char *path = must_format("%s/" BUNDLE_LIST, folder);
    bool ready = folder_make_all(folder, error) && output_is_writable(path, error);
    free(path);
    return ready;
}

// Its files would pass for parts of the new one. Where there is no list, files of these names are somebody else's.
static void remove_earlier_bundle(const char *directory)
{
    static const char *const names[] = {BUNDLE_CONTEXTS, BUNDLE_BAD_LISTINGS, BUNDLE_GOOD_LISTINGS, BUNDLE_REPORT};
    AUTO_FREE char *list = must_format("%s/" BUNDLE_LIST, directory);
    for (size_t i = 0; i < COUNT_OF(names) && system_file_exists(list); i++) {
        AUTO_FREE char *path = must_format("%s/%s", directory, names[i]);
        system_file_remove(path);
    }
}

bool bundle_save_list(const struct bisection *bisection, const char *folder, struct error *error)
{
    remove_earlier_bundle(folder);
    char *path = must_format("%s/" BUNDLE_LIST, folder);
    AUTO_FREE_BY(buffer_free) struct buffer text = {0};
    for (size_t i = 0; i < bisection->smallest.count; i++)
        buffer_printf(&text, "%s\n", bisection_culprit(bisection, i));
    bool saved = output_save(path, buffer_text(&text), text.size, error);
    free(path);
    return saved;
}

bool bundle_save_contexts(const struct bisection *bisection, const char *folder, struct error *error)
{
    const char *collection = bisection->trials.target->evidence.allowed;
    if (!collection)
        return true;
    char *path = must_format("%s/" BUNDLE_CONTEXTS, folder);
    AUTO_FREE_BY(buffer_free) struct buffer bytes = {0};
    bool saved = file_read_whole(collection, &bytes, SIZE_MAX) ? output_save(path, bytes.bytes, bytes.size, error)
                                                               : error_errno(error, "cannot read %s", collection);
    free(path);
    return saved;
}

static bool save(const struct bisect_options *options, const char *name, const struct buffer *text, struct error *error)
{
    char *path = must_format("%s/%s", options->output, name);
    bool saved = text->size == 0 || output_save(path, text->bytes, text->size, error);
    free(path);
    return saved;
}

bool bundle_save_report(const struct inquiry *inquiry, struct error *error)
{
    struct bisect_options *options = inquiry->options;
    struct bundle bundle = {inquiry, &inquiry->bisection, .options = options};
    if (!bundle_gather(&bundle, error))
        options->notify("warning: the bundle lacks listings: %s", error->text);
    struct buffer report = {0};
    bundle_write_report(&bundle, &report);
    bool saved = save(options, BUNDLE_BAD_LISTINGS, &bundle.bad_listings, error) &&
                 save(options, BUNDLE_GOOD_LISTINGS, &bundle.good_listings, error) &&
                 save(options, BUNDLE_REPORT, &report, error);
    buffer_free(&report);
    bundle_free(&bundle);
    return saved;
}
