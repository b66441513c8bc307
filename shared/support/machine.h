// What this machine is.
#pragma once

#include "shared/support/buffer.h"
#include "shared/support/text_list.h"

// Such as "Debian GNU/Linux 12 (bookworm), Linux 6.1.0, x86_64, glibc 2.36". The caller frees these two.
char *machine_system(void);
char *machine_processor(void);
// As Linux names them, such as "avx2".
struct text_list machine_processor_features(void);
// Appends all that tells this kind of processor from another.
void machine_append_processor_facts(struct buffer *facts);
