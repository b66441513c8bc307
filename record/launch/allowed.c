#include "record/launch/allowed.h"

#include "record/control/allow_list.h"
#include "shared/collection/output.h"

#define LIST_PATH "%s/allowed.txt"
#define MATCHES_PATH "%s/matched.txt"

static bool append_entry(void *text, char *entry, struct error *error)
{
    (void)error;
    buffer_printf(text, "%s\n", entry);
    return true;
}

bool allowed_copy_list(const char *path, const struct recording *recording, struct error *error)
{
    AUTO_FREE char *copy = must_format(LIST_PATH, recording->directory);
    AUTO_FREE_BY(buffer_free) struct buffer text = {0};
    return allow_list_read(path, append_entry, &text, error) && output_save(copy, buffer_text(&text), text.size, error);
}

void allowed_set_variables(const struct recording *recording, struct text_list *environment)
{
    AUTO_FREE char *list = must_format(LIST_PATH, recording->directory);
    AUTO_FREE char *matches = must_format(MATCHES_PATH, recording->directory);
    environment_set(environment, VARIABLE_ALLOW, list);
    environment_set(environment, ALLOW_MATCHES_VARIABLE, matches);
}

static bool add_entry(void *entries, char *entry, struct error *error)
{
    (void)error;
    string_table_add(entries, entry);
    return true;
}

static struct string_table read_entries(char *path)
{
    struct string_table entries = {0};
    list_file_read(path, add_entry, &entries, &(struct error){0});
    free(path);
    return entries;
}

void allowed_find_unmatched(const struct recording *recording, struct string_table *unmatched)
{
    AUTO_FREE_BY(string_table_free)
    struct string_table listed = read_entries(must_format(LIST_PATH, recording->directory));
    AUTO_FREE_BY(string_table_free)
    struct string_table matched = read_entries(must_format(MATCHES_PATH, recording->directory));
    for (size_t i = 0; i < listed.count; i++) {
        if (string_table_find(&matched, listed.rows[i]->text) == NULL)
            string_table_add(unmatched, listed.rows[i]->text);
    }
}
