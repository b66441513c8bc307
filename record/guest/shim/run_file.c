#include "record/guest/shim/run_file.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>

#include "record/control/control.h"
#include "shared/format/unfinished.h"

enum {
    NAME_ROOM = 48
};

static struct {
    char path[PATH_MAX]; // without the suffix
    char *name;          // in `path`
    file_handle file;
    struct file_facts facts;
} run = {.file = NO_FILE};

bool run_file_start(const char *directory, struct error *error)
{
    if (strlen(directory) + NAME_ROOM >= sizeof run.path)
        return error_set(error, "the path in " VARIABLE_DIRECTORY " is too long");
    if (!system_folder_is_writable(directory))
        return error_errno(error, "cannot write in %s", directory);
    run.name = stpcpy(stpcpy(run.path, directory), "/");
    return true;
}

// The program may have closed the descriptor, and its number may now stand for one of the program's own files.
static bool file_is_ours(struct file_facts *now)
{
    return run.file != NO_FILE && system_file_examine(run.file, now) && now->device == run.facts.device &&
           now->number == run.facts.number;
}

void run_file_close(void)
{
    struct file_facts now;
    if (file_is_ours(&now))
        system_file_close(run.file);
    run.file = NO_FILE;
}

void run_file_restart(uint64_t run_id)
{
    run_file_close();
    snprintf(run.name, NAME_ROOM, "%016" PRIx64, run_id);
}

static const char *path_beside(const char *suffix)
{
    static char path[PATH_MAX]; // a signal handler has little stack
    stpcpy(stpcpy(path, run.path), suffix);
    return path;
}

file_handle run_file_open_beside(const char *suffix, enum file_use use)
{
    return system_file_open(path_beside(suffix), use);
}

static const char *unfinished_path(uint32_t compile_number)
{
    static char path[PATH_MAX];
    char *at = stpcpy(stpcpy(path, run.path), UNFINISHED_INFIX);
    for (int shift = 28; shift >= 0; shift -= 4)
        *at++ = "0123456789abcdef"[compile_number >> shift & 0xf];
    stpcpy(at, ".mc");
    return path;
}

void run_file_replace_unfinished(uint32_t compile_number, struct span context)
{
    static const char draft[] = ".draft";
    file_handle file = file_may_grow_to(context.size) ? run_file_open_beside(draft, FILE_TO_REPLACE) : NO_FILE;
    if (file == NO_FILE)
        return;
    bool is_whole = system_file_write(file, context.bytes, context.size) == (int64_t)context.size;
    if (!system_file_close(file) || !is_whole ||
        !system_file_rename(path_beside(draft), unfinished_path(compile_number)))
        system_file_remove(path_beside(draft));
}

void run_file_remove_unfinished(uint32_t compile_number)
{
    system_file_remove(unfinished_path(compile_number));
}

static bool open_file(void)
{
    run_file_close();
    run.file = run_file_open_beside(".mc", FILE_TO_APPEND);
    return run.file != NO_FILE && system_file_examine(run.file, &run.facts);
}

int run_file_append(struct span contexts)
{
    struct file_facts now;
    if (!(file_is_ours(&now) && !now.is_deleted) && !open_file())
        return errno;
    if (!file_may_grow_to(run.facts.size + contexts.size))
        return EFBIG;
    for (size_t done = 0; done < contexts.size;) {
        int64_t written = system_file_write(run.file, contexts.bytes + done, contexts.size - done);
        if (written <= 0) {
            int failure = written == 0 ? ENOSPC : errno;
            // Should this fail too, readers drop the torn context.
            return done == 0 || system_file_take_back(run.file, done) ? failure : errno;
        }
        done += (size_t)written;
    }
    run.facts.size += contexts.size;
    return 0;
}
