// Puts into words what a number stands for.
#include <inttypes.h>

#include "replay/explain/code/handles.h"
#include "replay/explain/code/listing.h"
#include "replay/explain/code/stable.h"
#include "shared/metadata/metadata.h"
#include "shared/support/describe.h"
#include "shared/support/text.h"

enum {
    TABLE_BYTES_SHOWN = 16
};

static void append_words(struct buffer *text, size_t start, const char *lead, const char *words, bool is_stable)
{
    if (words[0] == '\0')
        return;
    buffer_append(text, lead, text->size > start ? strlen(lead) : 0);
    (is_stable ? stable_name_append : text_append_safe)(text, words, strlen(words));
}

// Shared code has one name for List<T> and List<U>. Counts and shapes are passed over as if they were simple types.
static void append_type_variables(struct buffer *text, struct span spec)
{
    while (spec.size > 0 && spec.bytes != NULL) {
        enum element_type element = blob_take_element(&spec);
        if (element == ELEMENT_CLASS || element == ELEMENT_VALUE_TYPE)
            blob_take_type(&spec);
        else if (element == ELEMENT_CLASS_VARIABLE || element == ELEMENT_METHOD_VARIABLE)
            buffer_printf(text, " %s%" PRIu32, element == ELEMENT_CLASS_VARIABLE ? "!" : "!!", blob_take_number(&spec));
    }
}

void subject_describe(struct buffer *text, struct handles *handles, const struct subject *subject, bool is_stable)
{
    if (subject->content != NULL) {
        describe_content(text, subject->content, TABLE_BYTES_SHOWN);
        return;
    }
    const struct known_number *known = &subject->known;
    size_t start = text->size;
    bool has_handle = known->kind != NUMBER_HELPER && known->handle != 0;
    const char *name = is_stable && has_handle ? handles_signature(handles, known->handle) : known->name;
    const char *exact = handles_name(handles, subject->exact);
    append_words(text, start, "", subject->role, false);
    append_words(text, start, " ", name, is_stable);
    append_words(text, start, " in ", starts_with(name, exact) ? "" : exact, is_stable);
    append_words(text, start, ", ", subject->detail, is_stable);
    const char *with_enum = handles_name(handles, token_number(known->handle, 0));
    if (with_enum[0] != '\0' && strcmp(with_enum, handles_name(handles, known->handle)) != 0)
        append_words(text, start, " of ", with_enum, is_stable);
    for (size_t i = 0; i < COUNT_OF(subject->written); i++)
        append_words(text, start, i == 0 ? " as " : " on ", subject->written[i] != NULL ? subject->written[i] : "",
                     is_stable);
    for (size_t i = 0; subject->written[0] == NULL && i < COUNT_OF(subject->type_specs); i++)
        append_type_variables(text, subject->type_specs[i]);
    append_words(text, start, "", text->size == start ? "an address" : "", false);
}
