// Where each system keeps things. The caller frees what it gets.
#pragma once

#include "shared/support/text_list.h"

// Both may be NULL.
char *user_home(void);
char *user_cache(void);
// Those that an installer has registered, then the usual ones.
struct text_list system_dotnet_roots(void);
// Replaces an earlier link. Windows lets only some users make one.
bool folder_link(const char *folder, const char *link);
