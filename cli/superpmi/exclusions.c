#include <ctype.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/superpmi/session.h"
#include "shared/support/files.h"
#include "shared/support/memory.h"

static char *find_file(const char *collection)
{
    char *path = must_format("%s.exc", collection);
    const char *dot = strrchr(collection, '.');
    if (access(path, F_OK) != 0 && dot != NULL && strchr(dot, '/') == NULL) {
        free(path);
        path = must_format("%.*s.exc", (int)(dot - collection), collection);
    }
    return path;
}

bool exclusions_load(struct string_table *identities, const char *collection, struct error *error)
{
    char *path = find_file(collection);
    struct buffer text = {0};
    bool loaded =
        access(path, F_OK) != 0 || file_read_whole(path, &text, SIZE_MAX) || error_errno(error, "cannot read %s", path);
    for (char *rest = (char *)buffer_text(&text), *word; loaded && (word = strtok_r(rest, " \t\r\n", &rest)) != NULL;) {
        if (strlen(word) != IDENTITY_TEXT_SIZE - 1)
            loaded = error_set(error, "%s: '%.33s' is not an identity as 'mcs hash' prints it", path, word);
        for (char *digit = word; *digit != '\0'; digit++)
            *digit = (char)toupper((unsigned char)*digit);
        string_table_add(identities, word);
    }
    buffer_free(&text);
    free(path);
    return loaded;
}
