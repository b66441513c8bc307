// Names by handle, for methods that are never unloaded. It takes no lock, and only grows.
#pragma once

#include "shared/format/method_name.h"

// `name` then points into the cache.
bool name_cache_find(uint64_t method, struct method_name *name);
// Does nothing when the cache is full.
void name_cache_add(uint64_t method, const struct method_name *name);
