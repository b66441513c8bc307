// jitrr check: holds the methods of some assemblies to their rules.
#pragma once

#include "replay/explain/rules/rules.h"
#include "replay/explain/survey.h"
#include "replay/result/notices.h"
#include "shared/metadata/image.h"

// A method that has IL.
struct checked_method {
    uint32_t token;
    const char *name;   // Namespace.Class:Method
    const char *reason; // why it was not compiled, or NULL
    bool is_taken;      // by the filter
    bool is_judged;
};

struct checked_assembly {
    const char *path;
    char *name;
    struct module_rules *rules;
    bool is_debug_build;
    LIST(struct checked_method) methods; // by token
};

struct check {
    // The caller sets these three, and zeroes the rest.
    struct rulebook rules;
    unsigned forbidden; // by --forbid: a bit for each change_kind
    bool lists_calls;   // all on the way to a site, which only the JSON shows; or else the first

    LIST(struct checked_assembly) assemblies;
    struct filter needed; // takes the methods under rules, and perhaps others
    bool needs_all;       // so that is of no use
    struct survey survey;
    struct result result; // only for its texts
    struct string_table told;
    struct notices notices;
};

// Calls into this assembly are judged as those within a method's own are.
void check_count_as_own(struct check *check, const char *path);
// Reads its rules, unless the filter leaves it out.
bool check_add_assembly(struct check *check, const char *path, const struct filter *filter, struct error *error);
// After those: reports the rules in a source file of a project that is not compiled, for that reason.
void check_add_left_out(struct check *check, const char *source, const char *project, const char *reason);
// Whether there is any use in compiling.
bool check_has_rules(const struct check *check);
// Once the assemblies have their methods, and the pool has their recording.
enum pool_ending check_run(struct check *check, const struct pool_options *pool, struct error *error);
// Adds what is left to say of the rules, and puts the notices in order.
void check_finish(struct check *check);
void check_free(struct check *check);

// What the files of this folder share.

// Unless `key` was told already. It takes the site's calls, and makes its id unique.
void check_add_notice(struct check *check, const char *key, struct notice notice);
// `start` is 0 for a whole assembly.
void check_tell(struct check *check, enum notice_kind kind, const char *file, position start, const char *format, ...)
    __attribute__((format(printf, 5, 6)));
// needed.c
void check_note_needed(struct check *check, const struct module_rules *rules, const struct metadata *metadata);
// local_functions.c
void check_leave_local_functions(const struct module_rules *rules, const struct image *image);
// judge.c
void check_judge(struct check *check, const struct checked_assembly *assembly, struct explanation *explanation);
