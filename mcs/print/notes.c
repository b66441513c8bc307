#include "mcs/print/print.h"

#include <inttypes.h>

#include "shared/collection/samples.h"
#include "shared/format/method_name.h"
#include "shared/format/tier.h"
#include "shared/support/text.h"

const char *notes_outcome(const struct notes *notes)
{
    if (notes->header.ending == ENDING_CRASHED)
        return "the JIT crashed";
    if (notes->header.ending == ENDING_THREW)
        return "the runtime threw";
    return notes->header.result_code == 0 ? "succeeded" : "the JIT gave an error code";
}

static void print_text(FILE *stream, const char *label, const char *text)
{
    fprintf(stream, "  %s: ", label);
    text_print_safe(stream, text);
    fputc('\n', stream);
}

static void print_header(FILE *stream, const struct notes *notes)
{
    const struct notes_header *header = &notes->header;
    char guid[GUID_TEXT_SIZE];
    char identity[IDENTITY_TEXT_SIZE];
    identity_format(&header->identity, identity);
    print_text(stream, "tier", tier_name(header->tier));
    print_text(stream, "identity", identity);
    print_text(stream, "jit_ee_version", guid_format(&header->interface_guid, guid));
    print_text(stream, "outcome", notes_outcome(notes));
    fprintf(stream, "  result_code: %#" PRIx32 "\n", header->result_code);
    fprintf(stream, "  run_id: %016" PRIx64 "\n", header->run_id);
    fprintf(stream, "  compile_number: %" PRIu32 "\n", header->compile_number);
    fprintf(stream, "  il_hash: %016" PRIx64 "\n", header->il_hash);
    fprintf(stream, "  code_address: %#" PRIx64 "\n", header->code_address);
}

static void print_method_names(FILE *stream, struct span names)
{
    uint64_t method;
    struct method_name name;
    while (method_names_next(&names, &method, &name)) {
        char label[sizeof "name of 0x0123456789abcdef"];
        snprintf(label, sizeof label, "name of %#" PRIx64, method);
        print_text(stream, label, name.text);
    }
}

void notes_print(FILE *stream, const struct notes *notes)
{
    fprintf(stream, "Notes, format %" PRIu32 "\n", notes->header.format_version);
    print_text(stream, "assembly", notes_text(notes, NOTE_ASSEMBLY));
    print_text(stream, "entry_assembly", notes_text(notes, NOTE_ENTRY_ASSEMBLY));
    print_text(stream, "jit_version", notes_text(notes, NOTE_JIT_VERSION));
    print_text(stream, "jit_build_id", notes_text(notes, NOTE_JIT_BUILD_ID));
    print_header(stream, notes);
    if (notes->sections[NOTE_SAMPLES].size > 0)
        fprintf(stream, "  samples: %" PRIu64 "\n", samples_count(notes->sections[NOTE_SAMPLES]));
    print_method_names(stream, notes->sections[NOTE_METHOD_NAMES]);
}
