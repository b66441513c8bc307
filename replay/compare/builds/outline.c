#include "replay/compare/builds/catalog.h"
#include "replay/compare/changes/signatures.h"
#include "shared/interface/rows.h"
#include "shared/metadata/opcodes.h"
#include "shared/support/stable_name.h"

enum {
    COMPILED_METHOD_CONTEXT = 1, // in which the tokens of the compiled method's own IL are resolved
    // Bits of an operation's hash.
    OP_COUNTS = 1,
    OP_IS_LANDMARK = 2, // it has a large constant, or calls another assembly
    LANDMARK_WEIGHT = 3,
    PERCENT = 100,
};

// A handle with its name, or a token with what it stands for.
struct named {
    uint64_t number;
    const char *type;
    const char *method;
    const char *assembly;
    uint64_t subject; // a hash of a token's field or instantiation, which the others do not tell; or 0
};

struct names {
    LIST_OF(struct named);
};

static int by_number(const void *left, const void *right)
{
    return ORDER(((const struct named *)left)->number, ((const struct named *)right)->number);
}

static struct named look_up(const struct names *names, uint64_t number)
{
    struct named none = {number, "", "", "", 0};
    const struct named *found =
        names->count > 0 ? bsearch(&none, names->items, names->count, sizeof none, by_number) : NULL;
    return found != NULL ? *found : none;
}

static uint64_t hash_stably(const char *name)
{
    static struct buffer text;
    text.size = 0;
    stable_name_append(&text, name, strlen(name));
    return text.size > 0 ? hash_64(text.bytes, text.size) : 0;
}

static void add_literals(struct names *tokens, const struct notes *notes, uint64_t module)
{
    struct known_content content;
    for (struct span rest = notes->sections[NOTE_CONTENTS]; contents_next(&rest, &content);)
        if (content.whole.owner == module)
            LIST_ADD(*tokens) = (struct named){content.whole.token, "", "", "", content.whole.hash};
}

static struct names read_tokens(const struct interface_layout *layout, const struct context *context, uint64_t module)
{
    const struct notes *notes = &context->notes;
    struct names handles = {0}, members = {0}, tokens = {0};
    struct method_definition method;
    for (struct span rest = notes->sections[NOTE_DEFINITIONS]; definitions_next(notes, &rest, &method);)
        LIST_ADD(handles) = (struct named){method.method, "", method.signature, method.assembly, 0};
    struct named type = {.method = "", .assembly = ""};
    for (struct span rest = notes->sections[NOTE_CLASS_NAMES]; class_names_next(&rest, &type.number, &type.type);)
        LIST_ADD(handles) = type;
    for (struct span rest = notes->sections[NOTE_MEMBER_NAMES]; class_names_next(&rest, &type.number, &type.type);)
        LIST_ADD(members) = type;
    LIST_SORT(handles, by_number);
    LIST_SORT(members, by_number);
    add_literals(&tokens, notes, module);
    struct packet packet = packet_named(layout, context, "resolveToken");
    for (uint32_t i = 0; i < packet.map.count; i++) {
        struct row key = packet_key(&packet, i), value = packet_value(&packet, i);
        if (row_number(&key, "token.context") != COMPILED_METHOD_CONTEXT)
            continue;
        struct named token = look_up(&handles, row_number(&value, "token.method"));
        token.number = row_number(&key, "token.token");
        // Whether a class has a name here depends on what the JIT made of it, and a method's signature has it anyway.
        token.type = token.method[0] == '\0' ? look_up(&handles, row_number(&value, "token.cls")).type : "";
        token.subject = hash_stably(look_up(&members, row_number(&value, "token.field")).type) +
                        hash_stably(look_up(&members, token_number(module, (uint32_t)token.number)).type);
        LIST_ADD(tokens) = token;
    }
    LIST_SORT(tokens, by_number);
    LIST_FREE(handles);
    LIST_FREE(members);
    return tokens;
}

static bool has_stem(const struct instruction *it, const char *stem)
{
    return strncmp(it->name, stem, strlen(stem)) == 0;
}

// `callee` is its signature if it lies in another assembly, and so is not renamed along with the caller.
static uint32_t hash_op(const struct instruction *it, const uint8_t *end, const char *callee)
{
    if (has_stem(it, "ldloc") || has_stem(it, "stloc") || has_stem(it, "dup") || has_stem(it, "nop"))
        return 0;
    struct signature signature;
    struct piece detail = has_stem(it, "ldc") ? piece_between((const char *)it->operand_bytes, (const char *)end)
                          : signature_read(callee, &signature) ? signature.member
                                                               : piece_of("");
    uint64_t name = hash_64(it->name, has_stem(it, "ldc") ? strlen(it->name) : strcspn(it->name, "."));
    uint32_t hash = (uint32_t)(name + hash_64(detail.text, (size_t)detail.length));
    return (hash & ~(uint32_t)OP_IS_LANDMARK) | OP_COUNTS | (detail.length > 1 ? OP_IS_LANDMARK : 0U);
}

struct PACKED sent_head {
    uint64_t il_hash;
    uint64_t exact_il_hash;
    uint64_t subjects_hash;
    uint32_t il_size;
    uint32_t flags;
};

static uint32_t read_flags(const struct interface_layout *layout, const struct context *context, uint64_t method)
{
    struct packet packet = packet_named(layout, context, "getMethodAttribs");
    struct row value = packet_find(&packet, method);
    return (row_is(&value, "result", "FORCE_INLINE") ? EDIT_FORCES_INLINE : 0U) |
           (row_is(&value, "result", "DONT_INLINE") ? EDIT_FORBIDS_INLINE : 0U) |
           (row_is(&value, "result", "VIRTUAL") && !row_is(&value, "result", "FINAL") ? EDIT_OVERRIDABLE : 0U);
}

static uint64_t hash_subject(const struct named *token)
{
    return token->subject != 0 ? token->subject : hash_stably(token->type) + hash_stably(token->method);
}

// It sends the head, and then each operation with the name and the assembly of what it refers to.
static void run(void *state, const struct context *context, struct buffer *result)
{
    (void)state;
    const struct interface_layout *layout = layout_for_context(context, &(struct error){0});
    struct method_definition own;
    if (layout == NULL || !definition_of_compiled(&context->notes, &own))
        return;
    struct packet requests = packet_named(layout, context, "compileMethod");
    struct row request = packet_value(&requests, 0);
    struct span il = row_blob(&request, "info.il");
    struct names tokens = read_tokens(layout, context, row_number(&request, "info.scope"));
    // The class that a handler catches is named by no instruction.
    uint64_t subjects = 0;
    LIST_EACH (token, tokens)
        subjects += token->method[0] == '\0' ? hash_subject(token) : 0;
    struct buffer blanked = {0}, ops = {0};
    buffer_append(&blanked, il.bytes, il.size);
    struct instruction it;
    for (size_t at = 0; at < il.size && il_decode(il, at, &it); at = it.end) {
        struct named token = look_up(&tokens, it.operand >= OPERAND_TOKEN ? load_u32(it.operand_bytes) : 0);
        subjects = it.operand >= OPERAND_TOKEN ? hash_pair(subjects, hash_subject(&token)) : subjects;
        if (it.operand == OPERAND_TOKEN || it.operand == OPERAND_STRING || it.operand == OPERAND_SIGNATURE)
            store_u32(blanked.bytes + (it.operand_bytes - il.bytes), 0);
        const char *callee = strcmp(token.assembly, own.assembly) != 0 ? token.method : "";
        struct outline_op op = {(uint32_t)at, hash_op(&it, il.bytes + it.end, callee)};
        buffer_append(&ops, &op, sizeof op);
        buffer_append(&ops, token.type, strlen(token.type));
        buffer_append(&ops, token.method, strlen(token.method) + 1);
        buffer_append(&ops, token.assembly, strlen(token.assembly) + 1);
    }
    struct sent_head head = {hash_64(blanked.bytes, blanked.size), hash_64(il.bytes, il.size), subjects,
                             (uint32_t)il.size, read_flags(layout, context, row_number(&request, "info.method"))};
    buffer_append(result, &head, sizeof head);
    buffer_append(result, ops.bytes, ops.size);
    buffer_free(&blanked);
    buffer_free(&ops);
    LIST_FREE(tokens);
}

static struct mention *mention_of(struct catalog *catalog, const char *name, const char *assembly)
{
    struct string_row *row = string_table_add(&catalog->mentions, name);
    struct mention *mention = string_row_value(row, sizeof *mention);
    if (row->count == 1)
        *mention = (struct mention){row->text, .assembly = string_table_add(&catalog->assemblies, assembly)->text};
    return mention;
}

static int by_value(const void *left, const void *right)
{
    return ORDER(*(const uint32_t *)left, *(const uint32_t *)right);
}

// Each callee that both sides know counts as a landmark, however often it is called.
static void add_callees(struct outline *outline, const char *assembly)
{
    LIST(uint32_t) callees = {0};
    LIST_EACH (reference, outline->references) {
        if (reference->mention->masked != 0 && strcmp(reference->mention->assembly, assembly) == 0)
            LIST_ADD(callees) = (uint32_t)reference->mention->masked;
    }
    LIST_SORT(callees, by_value);
    LIST_EACH (callee, callees) {
        for (int i = 0; (callee == callees.items || callee[-1] != *callee) && i < LANDMARK_WEIGHT; i++)
            LIST_ADD(outline->phrases) = *callee;
    }
    LIST_FREE(callees);
}

void outline_find_phrases(struct outline *outline, const char *assembly, unsigned round)
{
    if (outline->phrases_round == round)
        return;
    outline->phrases_round = round;
    outline->phrases.count = 0;
    add_callees(outline, assembly);
    uint32_t last = 0;
    LIST_EACH (op, outline->ops) {
        if (op->hash == 0)
            continue;
        LIST_ADD(outline->phrases) = (uint32_t)hash_64((uint32_t[]){last, op->hash}, 2 * sizeof last);
        for (int i = 0; op->hash & OP_IS_LANDMARK && i < LANDMARK_WEIGHT; i++)
            LIST_ADD(outline->phrases) = op->hash;
        last = op->hash;
    }
    LIST_SORT(outline->phrases, by_value);
}

struct outlining {
    struct side_pass pass;
    struct catalog *catalog;
};

static bool take(void *state, void *item, const struct work_result *work, struct error *error)
{
    (void)error;
    struct catalog *catalog = ((struct outlining *)state)->catalog;
    struct method_entry *method = item;
    struct outline *outline = &method->outline;
    struct span bytes = work->bytes;
    struct sent_head head = {0};
    span_take(&bytes, &head, sizeof head);
    *outline =
        (struct outline){head.il_hash, head.exact_il_hash, head.subjects_hash, head.il_size, .flags = head.flags};
    const char *name, *assembly;
    for (struct outline_op op; span_take(&bytes, &op, sizeof op) && text_take_pair(&bytes, &name, &assembly);) {
        if (name[0] != '\0')
            LIST_ADD(outline->references) =
                (struct reference){2 * outline->ops.count + (assembly[0] != '\0'), mention_of(catalog, name, assembly)};
        LIST_ADD(outline->ops) = op;
    }
    method->mention = mention_of(catalog, method->signature, method->assembly);
    method->mention->method = method;
    return true;
}

enum pool_ending catalog_outline(struct catalog *catalog, struct pipeline *pipeline, enum side side,
                                 struct error *error)
{
    struct outlining outlining = {{pipeline, side, "Reading", run, .take = take}, catalog};
    for (size_t i = 0; i < catalog->methods.count; i++) {
        struct method_entry *method = catalog->methods.rows[i]->value;
        if (method->is_rebuilt && !method->is_callee && method->token != 0)
            LIST_ADD(outlining.pass.wanted) = (struct numbered){method->number, method};
    }
    return side_pass_run(&outlining.pass, sizeof outlining, error);
}

unsigned outlines_likeness(const struct outline *left, const struct outline *right, uint32_t given)
{
    uint64_t shared = 0;
    for (uint32_t i = 0, j = 0; i < left->phrases.count && j < right->phrases.count;) {
        int order = ORDER(left->phrases.items[i], right->phrases.items[j]);
        shared += order == 0;
        i += order <= 0;
        j += order >= 0;
    }
    uint64_t all = (uint64_t)left->phrases.count + right->phrases.count;
    if (all > 0 && 2 * shared == all)
        return PERCENT;
    return shared > given ? (unsigned)(2 * (shared - given) * PERCENT / (all - 2 * (uint64_t)given)) : 0;
}

void outline_free(struct outline *outline)
{
    LIST_FREE(outline->ops);
    LIST_FREE(outline->references);
    LIST_FREE(outline->phrases);
}
