#include "diff/recording.h"

bool side_recording_begin(struct side_recording *recording, const char *kept_path, struct error *error)
{
    recording->settings.shim = recording->shim = launch_find_shim(error);
    recording->settings.thin = true;
    if (recording->shim == NULL ||
        (kept_path == NULL && (recording->folder = scratch_add_folder(&recording->scratch, error)) == NULL))
        return false;
    recording->path = kept_path != NULL ? must_duplicate(kept_path) : must_format("%s/code.mch", recording->folder);
    recording->collect = (struct collect){&recording->settings, recording->path, .warn = recording->warn};
    return true;
}

// It outlasts its folder, so that nothing is left behind however this process ends.
static bool add_nameless(struct inputs *inputs, const char *path, struct error *error)
{
    AUTO_FREE char *pinned = file_pin(path, &(file_handle){NO_FILE});
    if (pinned == NULL ? !error_errno(error, "cannot open %s", path) : !inputs_add(inputs, pinned, error))
        return false;
    struct input *added = &inputs->items[inputs->count - 1];
    free(added->name);
    added->name = must_duplicate("the recording");
    return true;
}

bool side_recording_end(struct side_recording *recording, bool is_made, struct inputs *inputs, struct error *error)
{
    bool added = is_made && (recording->folder != NULL ? add_nameless : inputs_add)(inputs, recording->path, error);
    scratch_remove(&recording->scratch);
    free(recording->folder);
    collect_free(&recording->collect);
    free(recording->path);
    free(recording->shim);
    return added;
}
