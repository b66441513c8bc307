#include "cli/superpmi/exclusions.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "shared/support/memory.h"

static int compare_texts(const void *left, const void *right)
{
    return strcasecmp(left, right);
}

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

static bool read_identities(struct buffer *identities, FILE *file, const char *path, struct error *error)
{
    char word[IDENTITY_TEXT_SIZE + 1];
    _Static_assert(IDENTITY_TEXT_SIZE == 33, "the width in the format");
    while (fscanf(file, "%33s", word) == 1) {
        if (strlen(word) != IDENTITY_TEXT_SIZE - 1)
            return error_set(error, "%s: '%s' is not an identity as 'mcs hash' prints it", path, word);
        buffer_append(identities, word, IDENTITY_TEXT_SIZE);
    }
    if (identities->size > 0)
        qsort(identities->bytes, identities->size / IDENTITY_TEXT_SIZE, IDENTITY_TEXT_SIZE, compare_texts);
    return !ferror(file) || error_errno(error, "cannot read %s", path);
}

bool exclusions_load(struct exclusions *exclusions, const char *collection, struct error *error)
{
    char *path = find_file(collection);
    bool loaded = access(path, F_OK) != 0;
    if (!loaded) {
        FILE *file = fopen(path, "re");
        loaded = file != NULL ? read_identities(&exclusions->identities, file, path, error)
                              : error_errno(error, "cannot read %s", path);
        if (file != NULL)
            fclose(file);
    }
    free(path);
    return loaded;
}

bool exclusions_contain(const struct exclusions *exclusions, const char identity[IDENTITY_TEXT_SIZE])
{
    const struct buffer *all = &exclusions->identities;
    return all->size > 0 &&
           bsearch(identity, all->bytes, all->size / IDENTITY_TEXT_SIZE, IDENTITY_TEXT_SIZE, compare_texts) != NULL;
}
