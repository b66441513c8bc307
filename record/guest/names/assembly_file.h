// Reads an assembly from the file that the runtime has mapped or would most likely load.
#pragma once

#include "shared/metadata/metadata.h"

typedef void metadata_user(const struct metadata *metadata, void *state);

// Tries NAME.dll wherever it is mapped from, then in `folder`, which may be NULL, then among the runtime's libraries.
// Calls `use` once if it is found. The metadata is unmapped afterwards.
void assembly_file_read(const char *name, const char *folder, metadata_user *use, void *state);
