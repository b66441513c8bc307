#include "mcs/print/print.h"

#include <inttypes.h>

#include "shared/collection/samples.h"
#include "shared/format/definitions.h"
#include "shared/format/method_name.h"
#include "shared/format/origin.h"
#include "shared/format/tier.h"
#include "shared/format/unfinished.h"
#include "shared/support/describe.h"
#include "shared/support/text.h"

const char *notes_outcome(const struct notes *notes)
{
    if (notes->header.ending == ENDING_CRASHED)
        return "the JIT crashed";
    if (notes->header.ending == ENDING_UNFINISHED)
        return "the JIT had not finished";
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

static void print_origin(FILE *stream, struct origin origin)
{
    print_text(stream, "target", origin_target(origin, (char[TARGET_TEXT_SIZE]){0}));
    print_text(stream, "host", origin_host_name(origin));
    print_text(stream, "lean", origin.is_lean ? "yes" : "no");
    fprintf(stream, "  process_id: %" PRIu32 "\n", origin.process_id);
    fprintf(stream, "  stack: %" PRIu64 " bytes, %" PRIu64 " left\n", origin.stack_size, origin.stack_left);
}

static void print_name(FILE *stream, const char *kind, uint64_t handle, const char *name)
{
    char *label = must_format("%s %#" PRIx64, kind, handle);
    print_text(stream, label, name);
    free(label);
}

static void print_names(FILE *stream, const struct notes *notes)
{
    uint64_t handle;
    struct method_name method;
    for (struct span rest = notes->sections[NOTE_METHOD_NAMES]; method_names_next(&rest, &handle, &method);)
        print_name(stream, "name of", handle, method.text);
    struct method_definition definition;
    for (struct span rest = notes->sections[NOTE_DEFINITIONS]; definitions_next(notes, &rest, &definition);) {
        fprintf(stream, "  definition of %#" PRIx64 ": 0x%08" PRIx32 " in %s ", definition.method, definition.token,
                guid_format(&definition.module.id, (char[GUID_TEXT_SIZE]){0}));
        text_print_safe(stream, definition.assembly);
        print_text(stream, "signature", definition.signature);
    }
    const char *name;
    for (struct span rest = notes->sections[NOTE_CLASS_NAMES]; class_names_next(&rest, &handle, &name);)
        print_name(stream, "class", handle, name);
    for (struct span rest = notes->sections[NOTE_MEMBER_NAMES]; class_names_next(&rest, &handle, &name);)
        print_name(stream, "member", handle, name);
    struct uncompiled_method uncompiled;
    for (struct span rest = notes->sections[NOTE_UNCOMPILED]; uncompiled_next(&rest, &uncompiled);) {
        print_text(stream, "not_compiled", uncompiled.name);
        print_text(stream, "reason", uncompiled.reason);
        print_text(stream, "of_assembly", uncompiled.assembly);
    }
    struct known_content content;
    for (struct span rest = notes->sections[NOTE_CONTENTS]; contents_next(&rest, &content);) {
        struct buffer text = {0};
        describe_content(&text, &content, CONTENT_HEAD_LIMIT);
        fprintf(stream, "  content of %#" PRIx64 ", token %#" PRIx32 ": %s\n", content.whole.owner, content.whole.token,
                buffer_text(&text));
        buffer_free(&text);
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
    if (notes->sections[NOTE_ORIGIN].size > 0)
        print_origin(stream, notes_origin(notes));
    if (notes->sections[NOTE_EFFORT].size > 0)
        fprintf(stream, "  spent: %" PRIu64 " ms, %" PRIu64 " bytes\n", notes_effort(notes).milliseconds,
                notes_effort(notes).bytes);
    if (notes->sections[NOTE_SAMPLES].size > 0)
        fprintf(stream, "  samples: %" PRIu64 "\n", samples_count(notes->sections[NOTE_SAMPLES]));
    struct span places = notes->sections[NOTE_SAMPLE_PLACES];
    for (struct stored_place place; sample_places_next(&places, &place);)
        if (place.compile_number != 0)
            fprintf(stream, "  samples at %#" PRIx32 ": %" PRIu64 "\n", place.place, place.samples);
    struct span calls = notes->sections[NOTE_SAMPLED_CALLS];
    for (struct stored_call call; sampled_calls_next(&calls, &call);) {
        fprintf(stream, "  samples under the call before %#" PRIx32 "%s, ", call.place,
                call.is_of_other_code ? " of a duplicate" : "");
        fprintf(stream, call.callee != 0 ? "in compile %" PRIu32 : "in code with no context", call.callee);
        fprintf(stream, "%s: %" PRIu64 "\n", call.kind == CALL_RECURS ? ", in a recursion" : "", call.samples);
    }
    print_names(stream, notes);
}
