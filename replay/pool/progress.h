// One line on stderr that is drawn over and over. It shows on a terminal only, and not in a short run.
#pragma once

#include "shared/support/program.h"

void progress_begin(void);
bool progress_is_due(void);
// `fraction` is less than 0 when it is unknown.
void progress_show(const char *activity, uint64_t contexts, double fraction);
// Makes room for a message.
void progress_erase(void);
void progress_end(void);
