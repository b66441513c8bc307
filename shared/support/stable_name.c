#include "shared/support/stable_name.h"

#include <ctype.h>

#include "shared/support/text.h"

enum {
    PATH_HASH_LENGTH = 64
};

// What comes just before a made-up number: in C#, in expression trees, in Visual Basic and in F#.
static bool follows_marker(const char *name, const char *at)
{
    static const char *const markers[] = {
        ">b__", ">d__", "<>c__",         "<>c__DisplayClass", "<>o__",         "<>9__", "<>p__",
        ":<",   "|",    "AnonymousType", "AnonymousDelegate", "lambda_method", "$__",   "$StateMachine_",
        "@"};
    // Their last letters turn down nearly every register and number of a listing at once.
    if (strchr("_s<|ed@", at[-1]) == NULL)
        return false;
    for (size_t i = 0; i < COUNT_OF(markers); i++) {
        size_t length = strlen(markers[i]);
        if ((size_t)(at - name) >= length && memcmp(at - length, markers[i], length) == 0)
            return true;
    }
    return false;
}

static size_t made_up_length(const char *name, const char *at)
{
    // A file-local type is named after the path of its file.
    if (*at == 'F' && at > name && at[-1] == '>' && strspn(at + 1, "0123456789ABCDEF") == PATH_HASH_LENGTH)
        return 1 + PATH_HASH_LENGTH;
    if (!isdigit((unsigned char)*at) || at == name || !follows_marker(name, at))
        return 0;
    size_t length = 0;
    while (isdigit((unsigned char)at[length]) ||
           ((at[length] == '_' || at[length] == '-') && isdigit((unsigned char)at[length + 1])))
        length++;
    return length;
}

void stable_name_append(struct buffer *to, const char *name, size_t length)
{
    const char *kept = name;
    const char *end = name + length;
    for (const char *at = name; at < end; at++) {
        size_t skipped = *at == 'F' || (*at >= '0' && *at <= '9') ? made_up_length(name, at) : 0;
        if (skipped > 0 && skipped <= (size_t)(end - at)) {
            text_append_safe(to, kept, (size_t)(at - kept));
            kept = at + skipped;
            at = kept - 1;
        }
    }
    text_append_safe(to, kept, (size_t)(end - kept));
}
