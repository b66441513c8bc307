// Records every method of whole assemblies, with no program to run them.
#pragma once

#include "record/launch/collect.h"

struct compile_method {
    uint32_t token;
    bool is_generic;
    bool is_passed_over; // the filter cannot take it, so it is neither compiled nor counted
    bool is_compiled;
    uint64_t il_hash;   // of its signature and its body, with names and texts for tokens; 0 if passed over
    char *name;         // Namespace.Class:Method
    const char *reason; // why not, such as "needs Absent, which was not found"; a row of the job's `reasons`
};

struct compile_input {
    const char *path;
    char *name;                          // the assembly's simple one; NULL if it was refused or filtered out
    LIST(struct compile_method) methods; // those with IL, by token
    struct text_list references;         // the files of its dependencies
    struct text_list package_folders;    // those that its project or a nuget.config names
};

// What one --instantiate asks for.
struct instantiation {
    const char *text;
    struct buffer glob;  // Class:Method
    struct buffer types; // the class's and then the method's, with commas
    bool is_compiled;
    struct text_list failures;
};

struct compile_job {
    // The caller sets these, and zeroes the rest.
    struct collect *collect;              // its settings have a runtime
    char *const *assemblies;              // then NULL
    char *const *references;              // assemblies and folders, then NULL; may be NULL
    const struct text_list *dependencies; // more of those, a list for each assembly; may be NULL
    bool ready_to_run;                    // through crossgen2
    const char *target;                   // its runtime identifier; NULL for this machine's
    bool follows_calls;                   // also records all that the compiled code calls directly; not with crossgen2
    bool runs_static_constructors;        // of the assemblies, before any compile; not with crossgen2
    LIST(struct instantiation) instantiations; // through compile_add_instantiation; likewise
    double timeout;                            // in seconds for one method; 0 for none
    const char *framework_folder;              // optional: see VARIABLE_FRAMEWORK
    notify_function *notify;
    void (*on_progress)(size_t done, size_t methods); // may be NULL

    struct compile_input *inputs;
    size_t input_count;
    size_t refused; // inputs; `notify` was told why
    size_t methods;
    size_t compiled;
    size_t failed;               // times that the JIT crashed or hung
    struct string_table reasons; // counted by method
    struct string_table callees; // the identities of the contexts that are there only because they are called
    struct buffer unfollowed;    // for VARIABLE_FOLLOW_BUT
};

// The text, such as "Box[int]:Map[double]", must outlast the job. False when it has another form.
bool compile_add_instantiation(struct compile_job *job, const char *text);
// Fills in the inputs, and compiles nothing. compile_assemblies does it if it was not done.
bool compile_list(struct compile_job *job, struct error *error);
// What became of each method, as bytes, for a job that is listed alike and need then not be run.
void compile_outcome_append(const struct compile_job *job, struct buffer *bytes);
void compile_outcome_take(struct compile_job *job, struct span bytes);
// False when an input was refused, too, though the others are then in the output.
bool compile_assemblies(struct compile_job *job, struct error *error);
void compile_job_free(struct compile_job *job);

// Whether the filter, which may be NULL, may mean the method with this name of a struct compile_method.
bool compile_filter_takes(const struct filter *filter, const char *name);

// The runtime identifiers that crossgen2 can compile for here, then NULL.
extern const char *const compile_targets[];
// By its first bytes, as opposed to a collection.
bool file_is_assembly(const char *path);
