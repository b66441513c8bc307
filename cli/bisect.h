// What jitrr bisect says: a line on stderr for each run, and the verdict on stdout.
#pragma once

#include "bisect/bundle/bundle.h"

void bisect_tell_run(const struct trials *trials, const struct request *request);
void bisect_tell_fallback(const struct setting *setting, bool precompiled_code_suspected);
void bisect_tell_verdict(const struct inquiry *inquiry);
void bisect_tell_cures(const struct bisection *bisection);

bool bisect_save_json(const struct inquiry *inquiry, const char *path, struct error *error);
