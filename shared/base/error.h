// Libraries describe a failure here; commands decide what to do about it.
#pragma once

#include <stdbool.h>

struct error {
    char text[1024];
    bool is_no_match; // a filter took no context
};

// Each returns false, for `return error_set(...)`.
bool error_set(struct error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));
// Appends ": " and the text of errno.
bool error_errno(struct error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));
// Puts the text and ": " before the error that is already there.
bool error_prefix(struct error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));
