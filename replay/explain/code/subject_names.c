// Puts into words what a number stands for.
#include <inttypes.h>

#include "replay/explain/code/handles.h"
#include "replay/explain/code/listing.h"
#include "replay/explain/code/stable.h"
#include "replay/explain/code/type_arguments.h"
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

// Shared code has one name for List<T> and List<U>.
static void append_type_variables(struct buffer *text, struct span spec)
{
    for (uint32_t variable; spec.size > 0 && spec.bytes != NULL;) {
        enum element_type element = type_spec_take(&spec, &variable);
        if (element == ELEMENT_CLASS_VARIABLE || element == ELEMENT_METHOD_VARIABLE)
            buffer_printf(text, " %s%" PRIu32, element == ELEMENT_CLASS_VARIABLE ? "!" : "!!", variable);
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
    struct buffer words = {0};
    append_hidden_enums(&words, handles, known->handle);
    append_words(text, start, " of ", words.size > 0 ? buffer_text(&words) : "", is_stable);
    for (size_t i = 0; i < COUNT_OF(subject->written); i++) {
        if (subject->written[i] == NULL)
            continue;
        words.size = 0;
        append_instantiated(&words, subject->written[i], subject->owner != NULL ? subject->owner : "");
        append_words(text, start, i == 0 ? " as " : " on ", buffer_text(&words), is_stable);
    }
    buffer_free(&words);
    for (size_t i = 0; subject->written[0] == NULL && i < COUNT_OF(subject->type_specs); i++)
        append_type_variables(text, subject->type_specs[i]);
    append_words(text, start, "", text->size == start ? "an address" : "", false);
}
