#include "bisect/target.h"
#include "record/control/allow_list.h"
#include "shared/collection/reader.h"
#include "shared/format/definitions.h"

struct naming {
    struct string_table *methods;
    struct string_table *texts;
};

char *dotnet_as_listed(const char *text)
{
    char *line = must_allocate(strlen(text) * ALLOW_LIST_ESCAPE_SIZE + 1, 1);
    allow_list_escape(line, text);
    return line;
}

static bool name_method(void *state, struct entry *entry, struct error *error)
{
    (void)error;
    const struct naming *naming = state;
    const struct notes *notes = &entry->context.notes;
    struct method_definition definition = {0};
    definition_of_compiled(notes, &definition);
    AUTO_FREE char *name = dotnet_as_listed(notes_text(notes, NOTE_METHOD_NAME));
    AUTO_FREE char *assembly = dotnet_as_listed(notes_text(notes, NOTE_ASSEMBLY));
    AUTO_FREE char *key = must_format("%s" PRECOMPILED_KEY_END, assembly, definition.token);
    const struct string_row *row = string_table_find(naming->methods, key);
    row = row ? row : string_table_find(naming->methods, name);
    if (row) {
        struct method *method = row->value;
        method->name = string_table_add(naming->texts, name)->text;
        method->assembly = string_table_add(naming->texts, assembly)->text;
    }
    return true;
}

bool dotnet_name_methods(const char *collection, struct string_table *methods, struct string_table *texts,
                         struct error *error)
{
    return reader_visit(&INPUTS_OF_FILE(collection), (struct reader_options){.check = CHECK_INPUTS}, name_method,
                        &(struct naming){methods, texts}, NULL, error);
}
