#include <inttypes.h>

#include "mcs/packets.h"
#include "mcs/verb.h"
#include "shared/format/method_name.h"
#include "shared/support/text.h"

// Class:Method, without instantiations or parameters.
static void append_short_name(struct buffer *text, const struct context *context, uint64_t method)
{
    struct method_name name;
    if (!method_names_find(context->notes.sections[NOTE_METHOD_NAMES], method, &name)) {
        names_append_compiled_method(text, context);
        return;
    }
    text_append_safe(text, name.text, name.parts.class_end);
    text_append_safe(text, name.text + name.parts.class_arguments_end,
                     name.parts.method_end - name.parts.class_arguments_end);
}

static bool print_row(struct visitor *visitor, const struct entry *entry, struct error *error)
{
    struct packets packets;
    struct compiled_method method;
    uint64_t flags;
    if (!packets_open(&packets, &entry->context, error) || !packets_compiled_method(&packets, &method, error) ||
        !jit_flags_read(&packets, &flags, error))
        return false;

    struct buffer *cell = &visitor->text;
    printf("%" PRIu64 ",", entry->number);
    append_short_name(cell, &entry->context, method.handle);
    csv_print_cell(stdout, buffer_text(cell), false);
    putchar(',');
    cell->size = 0;
    names_append_compiled_method(cell, &entry->context);
    if (!entry->context.has_notes)
        names_append_signature(cell, &packets, &method);
    csv_print_cell(stdout, buffer_text(cell), true);
    cell->size = 0;
    jit_flags_append_names(cell, packets.layout, flags);
    printf(", %s, %" PRIu64 "\n", buffer_text(cell), row_number(&method.request, "os"));
    return true;
}

static bool run(struct request *request, struct error *error)
{
    puts("index,method name,full signature,jit flags,os");
    return visit_inputs(request, &(struct visitor){.visit = print_row}, error);
}

const struct verb dump_map_verb = {
    .name = "dumpMap",
    .usage = "[RANGE] INPUT...",
    .summary = "Print each context's name and JIT flags as CSV",
    .details = "The columns are index, method name, full signature, jit flags and os.",
    .example = "app.mch",
    .options = OPTIONS_SELECT,
    .operands = OPERANDS_INPUTS,
    .run = run,
};
