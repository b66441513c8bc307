// A thread of the shim's own.
#pragma once

// It takes none of the program's signals. Returns an errno, or 0.
int own_thread_start(const char *name, void *(*run)(void *));
