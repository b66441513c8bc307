#include "bisect/target.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include "record/launch/launch.h"

struct zjit {
    struct target target;
    // The log is a FIFO, because each Ruby that the command starts would truncate a file.
    char *log_path;
    int log;
    int log_opens; // tells a Ruby that compiled nothing from no Ruby at all
};

// ZJIT prints every allow list that it reads, and the names in it must not satisfy --match.
static bool is_list_echo(void *methods, const char *line)
{
    return strcmp(line, "JIT list:") == 0 || (strncmp(line, "  ", 2) == 0 && string_table_find(methods, line + 2));
}

static struct text_list ruby_environment(const struct zjit *zjit, const struct run_plan *plan)
{
    const char *usual = getenv("RUBYOPT");
    struct buffer options = {0};
    buffer_printf(&options, "%s --zjit-log-compiled-iseqs=%s", usual ? usual : "", zjit->log_path);
    if (plan->allow_list)
        buffer_printf(&options, " --zjit-allowed-iseqs=%s", plan->allow_list);
    struct text_list environment = environment_inherit();
    environment_set(&environment, "RUBYOPT", buffer_text(&options));
    buffer_free(&options);
    return environment;
}

static bool log_was_opened(const struct zjit *zjit)
{
    char events[sizeof(struct inotify_event) + NAME_MAX + 1];
    bool opened = false;
    while (read(zjit->log_opens, events, sizeof events) > 0)
        opened = true;
    return opened;
}

static bool run(struct target *target, const struct run_plan *plan, struct string_table *methods, struct trial *trial,
                struct observation *seen, struct error *error)
{
    const struct zjit *zjit = (const struct zjit *)target;
    struct text_list environment = ruby_environment(zjit, plan);
    struct buffer log = {0};
    struct trial_setup setup = {environment.items, is_list_echo, methods, &log, zjit->log};
    bool ran = trial_run(plan->rules, &setup, trial, error);
    text_list_free(&environment);
    // Ruby takes a list that has gone for an empty one, and carries on.
    if (ran && plan->allow_list && access(plan->allow_list, R_OK) != 0)
        ran = error_errno(error, "cannot read the allow list %s", plan->allow_list);

    seen->obeyed = log_was_opened(zjit);
    char *rest = NULL;
    for (char *name = strtok_r((char *)buffer_text(&log), "\n", &rest); name; name = strtok_r(NULL, "\n", &rest)) {
        methods_add(methods, name)->suspect = true;
        seen->suspects++;
    }
    buffer_free(&log);
    return ran;
}

static void free_zjit(struct target *target)
{
    struct zjit *zjit = (struct zjit *)target;
    close(zjit->log);
    close(zjit->log_opens);
    free(zjit->log_path);
    free(zjit);
}

struct target *zjit_target(const char *directory, struct error *error)
{
    static const struct setting none[] = {{0}};
    if (strpbrk(directory, " \t\n")) {
        error_set(error, "RUBYOPT has no way to quote the space in %s; set TMPDIR to another place", directory);
        return NULL;
    }
    struct zjit *zjit = must_allocate(1, sizeof *zjit);
    *zjit = (struct zjit){{run, free_zjit, none, .switches = none}, must_format("%s/compiled", directory), -1, -1};
    if (mkfifo(zjit->log_path, 0600) == 0 && (zjit->log = open(zjit->log_path, O_RDWR | O_NONBLOCK | O_CLOEXEC)) >= 0 &&
        (zjit->log_opens = inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) >= 0 &&
        inotify_add_watch(zjit->log_opens, zjit->log_path, IN_OPEN) >= 0)
        return &zjit->target;
    error_errno(error, "cannot set up the log %s", zjit->log_path);
    free_zjit(&zjit->target);
    return NULL;
}
