// Upstream's files hold no GUID, and a small context may fit several versions. So the file decides, not the context.
#include "shared/collection/walk.h"
#include "shared/interface/layout.h"

enum {
    CONTEXTS_TRIED = 2000
};

// Versions are bits, by their place in layout_at. A context that fits none of them says nothing of the others.
static uint64_t narrow(uint64_t versions, const struct context *context)
{
    uint64_t fitting = 0;
    struct error ignored;
    for (size_t i = 0; !context->has_notes && layout_at(i) != NULL; i++)
        if ((versions >> i & 1) && layout_fits(layout_at(i), context, &ignored))
            fitting |= UINT64_C(1) << i;
    return fitting != 0 ? fitting : versions;
}

static bool is_open_question(uint64_t versions)
{
    return (versions & (versions - 1)) != 0;
}

static uint64_t look_ahead(const struct walk *walk, const struct input *input, uint64_t versions)
{
    struct scanner scanner;
    struct context context;
    struct error ignored;
    enum scan_result result = scanner_open(&scanner, input, walk->archive, true, &ignored) ? SCAN_CONTEXT : SCAN_FAILED;
    for (unsigned i = 0; i < CONTEXTS_TRIED && is_open_question(versions) && result <= SCAN_DAMAGED; i++)
        if ((result = scanner_next(&scanner, CHECK_FRAMING, &context, &ignored)) == SCAN_CONTEXT)
            versions = narrow(versions, &context);
    scanner_close(&scanner);
    return versions;
}

void walk_guess_version(struct walk *walk, struct context *context)
{
    const struct input *input = walk->scanner.stream.input;
    if (walk->versions == 0 && input->kind != INPUT_PIPE)
        walk->versions = look_ahead(walk, input, UINT64_MAX);
    // A pipe cannot be read twice, so it decides as it goes.
    if (input->kind == INPUT_PIPE || walk->versions == UINT64_MAX)
        walk->versions = narrow(walk->versions != 0 ? walk->versions : UINT64_MAX, context);
    const struct interface_layout *chosen = NULL;
    for (size_t i = 0; walk->versions != UINT64_MAX && layout_at(i) != NULL; i++) {
        const struct interface_layout *layout = layout_at(i);
        bool is_named = guid_equal(&layout->guid, &walk->inputs->likely_version);
        if ((walk->versions >> i & 1) && (chosen == NULL || is_named || layout == layout_default())) {
            chosen = layout;
            if (is_named)
                break;
        }
    }
    if (chosen != NULL)
        context->notes.header.interface_guid = chosen->guid;
}
