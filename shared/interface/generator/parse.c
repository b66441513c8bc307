#include "shared/base/path.h"
#include "shared/interface/generator/generator.h"

struct parser {
    struct lexer lexer;
    struct spec *spec;
    bool is_delta;
};

static struct type *find_declared_type(const struct spec *spec, const char *name)
{
    for (size_t i = 0; i < spec->type_count; i++)
        if (strcmp(spec->types[i]->name, name) == 0)
            return spec->types[i];
    return NULL;
}

static const struct type *find_type(const struct parser *parser, const char *name)
{
    const struct type *type = builtin_type(name);
    if (type == NULL)
        type = find_declared_type(parser->spec, name);
    if (type == NULL)
        spec_fail(parser->lexer.place, "unknown type '%s'", name);
    return type;
}

static const struct type *parse_type(struct parser *parser)
{
    return find_type(parser, lexer_word(&parser->lexer));
}

static void parse_qualifiers(struct parser *parser, struct member *member)
{
    struct lexer *lexer = &parser->lexer;
    if (lexer_accept(lexer, "[")) {
        member->repeat = lexer_number(lexer);
        lexer_expect(lexer, "]");
    }
    member->optional |= lexer_accept(lexer, "optional");
    member->empty_if_absent |= lexer_accept(lexer, "empty");
    if (lexer_accept(lexer, "as"))
        member->stored_as = parse_type(parser);
    if (lexer_accept(lexer, "sized"))
        member->sized_by = lexer_word(lexer);
    if (lexer_accept(lexer, "="))
        member->constant = must_format("%u", lexer_number(lexer));
    member->negated = lexer_accept(lexer, "unless");
    if (member->negated || lexer_accept(lexer, "if"))
        member->condition = lexer_word(lexer);
}

static struct member parse_declaration(struct parser *parser, const char *word)
{
    struct member member = {0};
    static const char *const directions[] = {[POINTER_IN] = "in", [POINTER_OUT] = "out", [POINTER_IN_OUT] = "inout"};
    for (enum direction direction = POINTER_IN; direction <= POINTER_IN_OUT; direction++)
        if (strcmp(word, directions[direction]) == 0)
            member.direction = direction;
    member.type = member.direction == BY_VALUE ? find_type(parser, word) : parse_type(parser);
    if (member.type == builtin_type("array"))
        member.element = parse_type(parser);
    member.name = lexer_word(&parser->lexer);
    return member;
}

// Each item declares a member, or is the bare name of one in `known`.
static void parse_members(struct parser *parser, struct members *members, const struct members *known)
{
    struct lexer *lexer = &parser->lexer;
    lexer_expect(lexer, "(");
    while (!lexer_accept(lexer, ")")) {
        if (members->count > 0)
            lexer_expect(lexer, ",");
        const char *word = lexer_word(lexer);
        struct member member;
        if (strcmp(word, "asked") == 0) {
            member = (struct member){.name = lexer_word(lexer), .type = builtin_type("bool"), .origin = FROM_PRESENCE};
        } else if (lexer_at(lexer, ",") || lexer_at(lexer, ")") || lexer_at(lexer, "as")) {
            const struct member *named = known != NULL ? find_member(known, word) : NULL;
            if (named == NULL)
                spec_fail(lexer->place, "'%s' names nothing here", word);
            member = *named;
        } else {
            member = parse_declaration(parser, word);
        }
        parse_qualifiers(parser, &member);
        const struct member *twin = find_member(members, member.name);
        if (twin != NULL && twin->origin == member.origin)
            spec_fail(lexer->place, "'%s' is there twice", member.name);
        LIST_ADD(*members) = member;
    }
}

// A redefinition keeps the address, so that everything which names the type gets the new one.
static void declare_type(struct spec *spec, const struct type *type)
{
    struct type *entry = find_declared_type(spec, type->name);
    if (entry != NULL && entry->place.file == type->place.file)
        spec_fail(type->place, "%s is already described on line %d", type->name, entry->place.line);
    if (builtin_type(type->name) != NULL)
        spec_fail(type->place, "%s is a built-in type", type->name);
    if (entry == NULL) {
        if (spec->type_count == MAX_TYPES)
            spec_fail(type->place, "more than %d types", MAX_TYPES);
        entry = spec->types[spec->type_count++] = must_allocate(1, sizeof *entry);
    }
    *entry = *type;
}

static void parse_structure(struct parser *parser, bool is_view)
{
    struct lexer *lexer = &parser->lexer;
    struct type type = {.place = lexer->place};
    type.name = lexer_word(lexer);
    if (is_view) {
        lexer_expect(lexer, "of");
        type.viewed = parse_type(parser);
    } else {
        type.native_size = lexer_number(lexer);
        lexer_expect(lexer, "/");
    }
    type.c_type = is_view ? type.viewed->c_type : must_format("struct %s", type.name);
    type.wire_size = lexer_number(lexer);
    type.storage = type.wire_size > 0 ? STORED_RECORD : STORED_NEVER;
    parse_members(parser, &type.members, is_view ? &type.viewed->members : NULL);
    declare_type(parser->spec, &type);
}

// `enum NAME TYPE (...)` numbers its members, `flags NAME TYPE (...)` its bits. `list NAME of ENUM (...)` picks some.
static void parse_meanings(struct parser *parser, bool is_flags, bool is_list)
{
    struct lexer *lexer = &parser->lexer;
    struct place place = lexer->place;
    const char *name = lexer_word(lexer);
    if (is_list)
        lexer_expect(lexer, "of");
    const struct type *base = parse_type(parser);
    if (base->storage != STORED_SCALAR)
        spec_fail(place, "%s: %s is not a number", name, base->name);
    struct type type = *base;
    type.name = name;
    type.place = place;
    type.is_flags = is_flags;
    type.listed = is_list ? base : NULL;
    type.meanings = (__typeof__(type.meanings)){0};
    lexer_expect(lexer, "(");
    for (int64_t number = 0; !lexer_accept(lexer, ")"); number++) {
        if (type.meanings.count > 0)
            lexer_expect(lexer, ",");
        struct meaning *meaning = &LIST_ADD(type.meanings);
        meaning->name = lexer_word(lexer);
        if (lexer_accept(lexer, "="))
            number = lexer_accept(lexer, "-") ? -(int64_t)lexer_number(lexer) : lexer_number(lexer);
        meaning->value = is_flags ? (int64_t)(UINT64_C(1) << (number & 63)) : number;
        meaning->text = *lexer->token == '"' ? lexer_quoted(lexer) : NULL;
        if (number >> (8 * base->native_size - 1) > 1 || (is_flags && (uint64_t)number >= 8 * base->native_size))
            spec_fail(lexer->place, "%s: %s does not fit in a %s", name, meaning->name, base->name);
        for (const struct meaning *earlier = type.meanings.items; earlier < meaning; earlier++)
            if (strcmp(earlier->name, meaning->name) == 0 || earlier->value == meaning->value)
                spec_fail(lexer->place, "%s: %s has the name or the number of %s", name, meaning->name, earlier->name);
    }
    declare_type(parser->spec, &type);
}

// Files of every version are stripped alike, even those of one that is not known, so no delta may change this.
static void parse_results(struct parser *parser)
{
    struct lexer *lexer = &parser->lexer;
    if (parser->is_delta)
        spec_fail(lexer->place, "'results' holds for all versions, so it stands in the first spec alone");
    do {
        unsigned first = lexer_number(lexer);
        unsigned last = lexer_accept(lexer, "-") ? lexer_number(lexer) : first;
        for (unsigned id = first; id <= last && id < PACKET_ID_COUNT; id++)
            parser->spec->results[id] = true;
    } while (lexer_accept(lexer, ","));
}

// An underscore goes before each word that follows a lower-case letter, and before a word after an abbreviation.
static const char *snake_case(const char *name)
{
    char *text = must_allocate(2 * strlen(name) + 1, 1);
    char *to = text;
    for (const char *at = name; *at != '\0'; at++) {
        bool after_lower = at > name && (islower((unsigned char)at[-1]) || isdigit((unsigned char)at[-1]));
        bool after_abbreviation = at > name + 1 && isupper((unsigned char)at[-1]) && isupper((unsigned char)at[-2]) &&
                                  islower((unsigned char)at[1]);
        if (isupper((unsigned char)*at) && (after_lower || after_abbreviation))
            *to++ = '_';
        *to++ = (char)tolower((unsigned char)*at);
    }
    return text;
}

static void parse_packet_clause(struct lexer *lexer, struct slot *slot)
{
    slot->pool = slot->packet = lexer_number(lexer);
    slot->is_in_notes = slot->packet >= PACKET_ID_COUNT;
    slot->key_size = lexer_number(lexer);
    lexer_expect(lexer, "/");
    slot->value_size = lexer_number(lexer);
}

static void parse_signature(struct parser *parser, struct slot *slot)
{
    parse_members(parser, &slot->parameters, NULL);
    LIST_EACH (parameter, slot->parameters)
        parameter->origin = FROM_ARGUMENT;
    if (lexer_accept(&parser->lexer, "->")) {
        slot->result = (struct member){.name = "result", .type = parse_type(parser), .origin = FROM_RESULT};
        parse_qualifiers(parser, &slot->result);
    }
}

// Unless the entry says otherwise, a query's key is its inputs and its value the rest; a report is all value.
static void complete_packet(struct slot *slot, const struct members *known)
{
    bool has_key = slot->key.count > 0;
    bool has_value = slot->value.count > 0;
    LIST_EACH (member, *known) {
        bool is_input = member->origin == FROM_ARGUMENT && member->direction != POINTER_OUT;
        bool is_output = member->origin == FROM_RESULT || member->direction >= POINTER_OUT;
        if (slot->kind == SLOT_REPORT)
            is_output = find_member(&slot->key, member->name) == NULL;
        else if (is_input && !has_key && slot->key_size > 0 && member->type->storage != STORED_NEVER)
            LIST_ADD(slot->key) = *member;
        if (is_output && !has_value)
            LIST_ADD(slot->value) = *member;
    }
    if (slot->key.count == 0 && slot->key_size > 0)
        LIST_ADD(slot->key) = (struct member){.name = "unused", .type = builtin_type("u32")};
    if (slot->throws)
        LIST_ADD(slot->value) = (struct member){.name = "exception", .type = builtin_type("bits")};
}

static void parse_clauses(struct parser *parser, struct slot *slot)
{
    struct lexer *lexer = &parser->lexer;
    struct members known = {0};
    LIST_EACH (parameter, slot->parameters)
        LIST_ADD(known) = *parameter;
    if (slot->result.type != NULL)
        LIST_ADD(known) = slot->result;
    for (;;) {
        if (lexer_accept(lexer, "key")) {
            parse_members(parser, &slot->key, &known);
        } else if (lexer_accept(lexer, "value")) {
            parse_members(parser, &slot->value, &known);
        } else if (lexer_accept(lexer, "pool")) {
            slot->pool = lexer_number(lexer);
        } else if (lexer_accept(lexer, "throws")) {
            slot->throws = true;
        } else if (lexer_accept(lexer, "common")) {
            slot->is_common = true;
        } else if (lexer_accept(lexer, "in_notes")) {
            slot->is_in_notes = true;
        } else if (!lexer_accept(lexer, "wrap")) {
            break;
        } else if (lexer_accept(lexer, "record")) {
            slot->wraps_record = true;
        } else {
            lexer_expect(lexer, "replay");
            slot->wraps_replay = true;
        }
    }
    if (slot->packet != 0)
        complete_packet(slot, &known);
}

static void declare_slot(struct spec *spec, const struct slot *slot)
{
    struct slot *earlier = find_slot(spec, slot->name);
    if (earlier != NULL && earlier->place.file == slot->place.file)
        spec_fail(slot->place, "%s is already described on line %d", slot->name, earlier->place.line);
    if (earlier != NULL && (earlier->kind == SLOT_NONE) != (slot->kind == SLOT_NONE))
        spec_fail(slot->place, "%s is a %s in %s", slot->name, slot->kind == SLOT_NONE ? "slot" : "map, not a slot,",
                  earlier->place.file);
    if (earlier != NULL && earlier->is_common && !(slot->is_common && slot->packet == earlier->packet))
        spec_fail(slot->place, "%s is common to all versions, as packet %u", slot->name, earlier->packet);
    *(earlier != NULL ? earlier : &LIST_ADD(spec->slots)) = *slot;
}

static void parse_slot(struct parser *parser, enum slot_kind kind)
{
    struct slot slot = {.kind = kind, .place = parser->lexer.place};
    slot.name = lexer_word(&parser->lexer);
    slot.c_name = snake_case(slot.name);
    if (kind != SLOT_NONE)
        parse_signature(parser, &slot);
    if (kind == SLOT_NONE || lexer_accept(&parser->lexer, "packet"))
        parse_packet_clause(&parser->lexer, &slot);
    parse_clauses(parser, &slot);
    declare_slot(parser->spec, &slot);
}

static void parse_removals(struct parser *parser)
{
    struct spec *spec = parser->spec;
    do {
        struct place place = parser->lexer.place;
        const char *name = lexer_word(&parser->lexer);
        struct slot *slot = find_slot(spec, name);
        if (slot == NULL)
            spec_fail(place, "no slot is named '%s'", name);
        if (slot->is_common)
            spec_fail(place, "%s is common to all versions", name);
        memmove(slot, slot + 1, (size_t)(&spec->slots.items[--spec->slots.count] - slot) * sizeof *slot);
    } while (lexer_accept(&parser->lexer, ","));
}

static void parse_statement(struct parser *parser)
{
    static const char *const slot_keywords[] = {[SLOT_QUERY] = "query",
                                                [SLOT_REPORT] = "report",
                                                [SLOT_FORWARD] = "forward",
                                                [SLOT_CUSTOM] = "custom",
                                                [SLOT_NONE] = "map"};
    struct lexer *lexer = &parser->lexer;
    for (enum slot_kind kind = SLOT_QUERY; kind <= SLOT_NONE; kind++) {
        if (lexer_accept(lexer, slot_keywords[kind])) {
            parse_slot(parser, kind);
            return;
        }
    }
    if (lexer_accept(lexer, "struct"))
        parse_structure(parser, false);
    else if (lexer_accept(lexer, "view"))
        parse_structure(parser, true);
    else if (lexer_accept(lexer, "enum"))
        parse_meanings(parser, false, false);
    else if (lexer_accept(lexer, "flags"))
        parse_meanings(parser, true, false);
    else if (lexer_accept(lexer, "list"))
        parse_meanings(parser, false, true);
    else if (lexer_accept(lexer, "results"))
        parse_results(parser);
    else if (lexer_accept(lexer, "remove"))
        parse_removals(parser);
    else
        spec_fail(lexer->place, "'%s' does not start an entry", lexer->token);
}

// NOLINTNEXTLINE(misc-no-recursion): a version extends the one before it.
static void parse_file(struct spec *spec, const char *path)
{
    struct parser parser = {.spec = spec};
    lexer_open(&parser.lexer, path);
    parser.is_delta = lexer_accept(&parser.lexer, "extends");
    if (parser.is_delta)
        parse_file(spec, must_format("%.*s%s", (int)(path_file_name(path) - path), path, lexer_quoted(&parser.lexer)));
    struct place place = parser.lexer.place;
    lexer_expect(&parser.lexer, "version");
    spec->major = lexer_number(&parser.lexer);
    const char *guid = lexer_quoted(&parser.lexer);
    if (strlen(guid) != 36 || strspn(guid, "0123456789abcdef-") != 36)
        spec_fail(place, "'%s' is not a GUID", guid);
    if (parser.is_delta && strcmp(guid, spec->guid) == 0)
        spec_fail(place, "its GUID is that of the version which it extends");
    spec->guid = guid;
    while (!lexer_at(&parser.lexer, ""))
        parse_statement(&parser);
}

void spec_read(struct spec *spec, const char *path)
{
    parse_file(spec, path);
    spec_check(spec, must_format("%.*s.slots", (int)(strrchr(path, '.') - path), path));
}
