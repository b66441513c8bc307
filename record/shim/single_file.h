// A self-contained single-file app has its JIT linked in, so there is no dlopen to catch. Its runtime can still be
// told to try an "alternate JIT" first, and the shim poses as that.
#ifndef JITRR_RECORD_SHIM_SINGLE_FILE_H
#define JITRR_RECORD_SHIM_SINGLE_FILE_H

#include "shared/error.h"
#include "shared/guid.h"

#define ALTERNATE_JIT_NAME "libjitrr-alternate.so"

bool single_file_detect(void);
// Call it before the runtime starts. Gives the GUID of the JIT inside.
bool single_file_ask_for_alternate(struct guid *guid, struct error *error);
// Call it once the runtime has asked, so that the program and its children see their own environment.
void single_file_restore_environment(void);

#endif
