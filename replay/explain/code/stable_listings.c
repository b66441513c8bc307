#include "replay/explain/code/listing.h"
#include "replay/explain/code/stable.h"

#define LABEL_START "G_M000_IG"

struct positions {
    LIST_OF(uint32_t); // for each label: how many instructions that count come before it
};

static bool counts(const struct code_line *line)
{
    return line->kind == LINE_INSTRUCTION && !line->is_later_part && !instruction_is(&line->code, "align");
}

// The JIT starts a group whenever its buffer is full, which depends on the numbers in it.
static struct positions find_positions(const struct explanation *explanation)
{
    struct positions positions = {0};
    uint32_t count = 0;
    for (const struct code_line *line = explanation->lines; line < explanation->lines + explanation->line_count;
         line++) {
        count += counts(line);
        uint32_t label = line->kind == LINE_LABEL ? label_in(line->text) : NONE;
        while (label != NONE && positions.count <= label)
            LIST_ADD(positions) = count;
    }
    LIST_ADD(positions) = count;
    return positions;
}

static void append_with_positions(struct buffer *to, const char *text, const struct positions *positions)
{
    // A literal may hold anything.
    for (const char *label; strchr(text, '"') == NULL && (label = strstr(text, LABEL_START)) != NULL;) {
        char *after;
        unsigned long number = strtoul(label + strlen(LABEL_START), &after, 10);
        size_t length = (size_t)(label - text);
        length -= length >= strlen("SHORT ") && starts_with(label - strlen("SHORT "), "SHORT ") ? strlen("SHORT ") : 0;
        buffer_append(to, text, length);
        buffer_printf(to, "@%u", positions->items[number < positions->count ? number : positions->count - 1]);
        text = after;
    }
    buffer_append(to, text, strlen(text));
}

// .NET 10 renamed this helper.
static void respell_helper(struct buffer *to, size_t start)
{
    char *line = (char *)buffer_text(to) + start, *renamed = strstr(line, "NEWARR_1_OBJ");
    if (renamed != NULL && strchr(line, '"') == NULL)
        memcpy(renamed, "NEWARR_1_PTR", sizeof "NEWARR_1_PTR" - 1);
}

void stable_method_append(struct buffer *to, const struct context *context, uint64_t method, const char *spelling)
{
    struct method_definition definition;
    const char *name = definitions_find(&context->notes, method, &definition) ? definition.signature : spelling;
    stable_name_append(to, name, strlen(name));
}

void stable_listing_append(struct buffer *to, const struct explanation *explanation, const struct context *context,
                           bool with_comments)
{
    struct positions positions = find_positions(explanation);
    for (const struct code_line *line = explanation->lines; line < explanation->lines + explanation->line_count;
         line++) {
        bool is_data = line->kind == LINE_OTHER && line->text[0] != ';' && line->text[0] != '\0';
        size_t start = to->size;
        if (with_comments ? starts_with(line->text, "; Emitting ") : !is_data && !counts(line))
            continue;
        if (starts_with(line->text, "; Assembly listing for method ")) {
            buffer_printf(to, "; Assembly listing for method ");
            stable_method_append(to, context, explanation->frames[0].method, explanation->frames[0].name);
        } else if (with_comments) {
            buffer_append(to, line->named, strlen(line->named));
        } else {
            // A switch's table gives each target in bytes as well.
            const char *target = is_data ? strstr(line->named, "; case ") : NULL;
            append_with_positions(to, target != NULL ? target : line->named, &positions);
        }
        respell_helper(to, start);
        buffer_append(to, "\n", 1);
    }
    if (with_comments)
        buffer_append(to, explanation->handlers, strlen(explanation->handlers));
    else
        append_with_positions(to, explanation->handlers, &positions);
    LIST_FREE(positions);
}
