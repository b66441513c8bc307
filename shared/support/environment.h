// The variables for a child: a list of "NAME=value". On Windows letter case makes no difference in a name.
#pragma once

#include "shared/support/text_list.h"

// A copy of this process's.
struct text_list environment_inherit(void);
// NULL when it is not set.
const char *environment_get(const struct text_list *environment, const char *name);
// Replaces any earlier value. NULL removes it.
void environment_set(struct text_list *environment, const char *name, const char *value);
// Each of `variables`, which may be NULL, is "NAME=value", or a name to remove. They end in NULL.
void environment_set_all(struct text_list *environment, char *const *variables);
void environment_remove_by_prefix(struct text_list *environment, const char *prefix);
// The folders of this process's PATH.
struct text_list environment_search_path(void);
bool variable_has_prefix(const char *variable, const char *prefix);
