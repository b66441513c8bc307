#include "replay/compare/changes/signatures.h"

#define PUNCTUATION "[](),:&*"

// A compiler may put anything between the angle brackets of a name that it makes.
static const char *find_end_of_name(const char *at, const char *end, const char *stops)
{
    for (int depth = 0; at < end; at++) {
        // Nearly all of a name is lower-case letters.
        while (at + 1 < end && *at >= 'a')
            at++;
        if (depth == 0 && strchr(stops, *at) != NULL)
            break;
        depth += (*at == '<') - (*at == '>' && depth > 0);
    }
    return at;
}

static struct piece take_name(const char **at, const char *end, const char *stops)
{
    const char *start = *at;
    *at = find_end_of_name(start, end, stops);
    return piece_between(start, *at);
}

static struct piece take_groups(const char **at, const char *end, char opening, char closing)
{
    const char *start = *at;
    for (int depth = 0; *at < end && (depth > 0 || **at == opening); ++*at)
        depth += (**at == opening) - (**at == closing);
    return piece_between(start, *at);
}

bool signature_read(const char *text, struct signature *signature)
{
    const char *end = strchr(text, '\0');
    signature->class = take_name(&text, end, "[(:");
    signature->class_arguments = take_groups(&text, end, '[', ']');
    bool has_member = *text == ':';
    text += has_member;
    signature->member = take_name(&text, end, "[(");
    signature->member_arguments = take_groups(&text, end, '[', ']');
    signature->parameters = take_groups(&text, end, '(', ')');
    signature->result = piece_between(text, end);
    return has_member && signature->parameters.length > 0;
}

void signature_append_open(struct buffer *to, const struct signature *signature)
{
    piece_append(to, signature->class);
    buffer_append(to, ":", 1);
    piece_append(to, signature->member);
    buffer_append(to, "[]", signature->member_arguments.length > 0 ? strlen("[]") : 0);
    piece_append(to, signature->parameters);
    piece_append(to, signature->result);
}

static struct piece after_last(struct piece name, const char *separators)
{
    const char *end = piece_end(name);
    for (const char *at = name.text; (at = find_end_of_name(at, end, separators)) < end;)
        name.text = ++at;
    return piece_between(name.text, end);
}

struct piece signature_own_name(const struct signature *signature)
{
    return after_last(signature->member, ".");
}

bool piece_take_type(struct piece *rest, struct piece *type)
{
    const char *at = rest->text;
    const char *end = piece_end(*rest);
    while (at < end && strchr(PUNCTUATION, *at) != NULL)
        at++;
    *type = take_name(&at, end, PUNCTUATION);
    *rest = piece_between(at, end);
    return type->length > 0;
}

struct piece type_own_name(struct piece type)
{
    struct piece name = after_last(type, ".+");
    const char *mangled = memmem(name.text, (size_t)name.length, ">F", strlen(">F"));
    const char *plain = mangled != NULL ? memmem(mangled, (size_t)(piece_end(name) - mangled), "__", 2) : NULL;
    return plain != NULL ? piece_between(plain + strlen("__"), piece_end(name)) : name;
}

struct piece type_outer(struct piece type)
{
    const char *inner = after_last(type, "+").text;
    return piece_between(type.text, inner - (inner > type.text));
}
