// --allow under collect. The processes get a copy of the list, which may be a pipe, and say which entries they used.
#pragma once

#include "record/launch/launch.h"

bool allowed_copy_list(const char *path, const struct recording *recording, struct error *error);
void allowed_set_variables(const struct recording *recording, struct text_list *environment);
void allowed_find_unmatched(const struct recording *recording, struct string_table *unmatched);
