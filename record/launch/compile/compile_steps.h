// What the files behind compile.h offer each other.
#pragma once

#include "record/launch/compile/compile.h"

void compile_skip(struct compile_job *job, struct compile_method *method, const char *reason);
// How the last run ended, such as "hangs the JIT". The caller frees it.
char *compile_describe_failure(const struct compile_job *job);
// Counts and tells that the last run ended in the compile of that method. Returns the reason, which the caller frees.
char *compile_note_failure(struct compile_job *job, const char *method);
// NULL when the assembly has no such method with IL.
struct compile_method *compile_find_method(const struct compile_input *input, uint32_t token);

// il_hash.c. The error does not name the file.
bool compile_hash_methods(struct compile_input *input, struct error *error);

// instantiations.c

bool instantiations_have_methods(struct compile_job *job, struct error *error);
// As the driver's Compiler.cs reads them.
struct buffer instantiations_for_driver(struct compile_job *job, const struct compile_input *input);
// `outcome` is the text of a LINE_INSTANTIATED.
void instantiations_note(struct compile_job *job, const struct compile_method *method, const char *outcome);
// False when one of them gave no code.
bool instantiations_conclude(const struct compile_job *job, struct error *error);
void instantiations_free(struct compile_job *job);

// compile_driver.c: the runtime's JIT, through the C# driver.

// Fills in the input, and compiles nothing. The error does not name the file.
bool driver_list_methods(struct compile_job *job, struct compile_input *input, struct error *error);
bool driver_compile(struct compile_job *job, struct compile_input *input, struct error *error);

// compile_crossgen.c

// All the inputs.
bool crossgen_compile(struct compile_job *job, struct error *error);
