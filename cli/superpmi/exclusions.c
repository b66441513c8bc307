#include <ctype.h>

#include "cli/superpmi/session.h"
#include "shared/base/list_file.h"
#include "shared/support/files.h"

static bool take_identities(void *identities, char *line, struct error *error)
{
    for (char *word; (word = strtok_r(line, " \t,;", &line)) != NULL && word[0] != '#';) {
        if (!is_identity(word))
            return error_set(error, "'%.40s' is not an identity as 'mcs hash' prints it", word);
        for (char *digit = word; *digit != '\0'; digit++)
            *digit = (char)toupper((unsigned char)*digit);
        string_table_add(identities, word);
    }
    return true;
}

bool exclusions_load(struct string_table *identities, const char *collection, struct error *error)
{
    char *path = must_format("%s.exc", collection);
    if (!system_file_exists(path)) {
        free(path);
        path = path_with_suffix(collection, ".exc");
    }
    bool loaded = !system_file_exists(path) || list_file_read(path, take_identities, identities, error);
    free(path);
    return loaded;
}
