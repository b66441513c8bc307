// A self-contained single-file app has its JIT linked in, so there is no dlopen to catch. Its runtime can still be
// told to try an "alternate JIT" first, and the shim poses as that.
#pragma once

#include "shared/base/error.h"
#include "shared/base/guid.h"

bool single_file_detect(void);
// Call it before the runtime starts. Gives the GUID of the JIT inside.
bool single_file_ask_for_alternate(struct guid *guid, struct error *error);
// A single-file app hands the request on to its children. Call this before any runtime starts.
void single_file_drop_inherited_request(void);
