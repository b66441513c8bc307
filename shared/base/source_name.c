#include "shared/base/source_name.h"

#include <stdio.h>
#include <string.h>

#define VB_STATE_MACHINE "VB$StateMachine_"

enum {
    NAME_LIMIT = 1024
};

struct part {
    const char *start;
    const char *end;
};

struct search {
    struct part class; // without the nested classes that a compiler made
    struct part arguments;
    bool (*test)(const void *state, const char *source_name);
    const void *state;
};

static int length_of(struct part part)
{
    return (int)(part.end - part.start);
}

static bool opens_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

// Outside of brackets that open on the way.
static const char *find_stop(const char *at, const char *stops)
{
    for (int depth = 0; *at != '\0' && (depth > 0 || strchr(stops, *at) == NULL); at++)
        depth += (*at == '<' || *at == '[') - (depth > 0 && (*at == '>' || *at == ']'));
    return at;
}

// A made-up class has the arguments of the class and of the method in one list.
static bool try_name(const struct search *it, struct part method)
{
    char name[NAME_LIMIT];
    int arguments = length_of(it->class) + length_of(method) + 2 * length_of(it->arguments) < NAME_LIMIT - 2
                        ? length_of(it->arguments)
                        : 0;
    int start =
        snprintf(name, sizeof name, "%.*s%.*s:", length_of(it->class), it->class.start, arguments, it->arguments.start);
    if (length_of(method) == 0 || start + length_of(method) >= NAME_LIMIT)
        return false;
    snprintf(name + start, sizeof name - (size_t)start, "%.*s%.*s", length_of(method), method.start, arguments,
             it->arguments.start);
    // In the name of a class, dashes stand for the dots of ".ctor" or of an interface.
    for (char *dash = name + start; (dash = strchr(dash, '-')) != NULL;)
        *dash = '.';
    return it->test(it->state, name);
}

// <Sum>d__1, <Sum>b__1_0, <Sum>g__Local|1_0, and any of them within another, as in <<Sum>b__1_0>d.
static bool try_csharp(const struct search *it, const char *name)
{
    const char *closing = name[0] == '<' ? find_stop(name + 1, ">") : "";
    if (closing[0] != '>' || closing[1] == '\0' || strchr("bdg", closing[1]) == NULL)
        return false;
    const char *local = opens_with(closing, ">g__") ? closing + strlen(">g__") : NULL;
    return try_name(it, (struct part){name + 1, closing}) || try_csharp(it, name + 1) ||
           (local != NULL && try_name(it, (struct part){local, local + strcspn(local, "|")}));
}

// sum@12-1
static bool try_fsharp(const struct search *it, struct part name)
{
    const char *mark = memchr(name.start, '@', (size_t)length_of(name));
    return mark != NULL && try_name(it, (struct part){name.start, mark});
}

static bool is_made_up_class(struct part name)
{
    return name.start[0] == '<' || opens_with(name.start, VB_STATE_MACHINE) ||
           memchr(name.start, '@', (size_t)length_of(name)) != NULL;
}

// The rest of a state machine or a closure is the same for every method.
static bool is_body(const char *member)
{
    return opens_with(member, "MoveNext") || opens_with(member, "<>m__Finally") || opens_with(member, "Invoke") ||
           opens_with(member, "GenerateNext");
}

bool source_names_test(const char *name, bool (*test)(const void *state, const char *source_name), const void *state)
{
    if (strpbrk(name, "<$@") == NULL)
        return false;
    struct part inner = {name, find_stop(name, "+[:")};
    struct search it = {inner, .test = test, .state = state};
    for (bool is_own = true; *inner.end == '+';) {
        inner = (struct part){inner.end + 1, find_stop(inner.end + 1, "+[:")};
        is_own = is_own && !is_made_up_class(inner);
        it.class.end = is_own ? inner.end : it.class.end;
    }
    it.arguments = (struct part){inner.end, find_stop(inner.end, ":")};
    if (*it.arguments.end != ':')
        return false;
    struct part member = {it.arguments.end + 1, find_stop(it.arguments.end + 1, "[(")};
    if (*member.end == '[')
        it.arguments = (struct part){member.end, find_stop(member.end, "(")};
    if (try_csharp(&it, member.start) || try_fsharp(&it, member))
        return true;
    if (inner.end == it.class.end || !is_body(member.start))
        return false;
    if (!opens_with(inner.start, VB_STATE_MACHINE))
        return try_csharp(&it, inner.start) || try_fsharp(&it, inner);
    const char *method = inner.start + strlen(VB_STATE_MACHINE);
    method += strspn(method, "0123456789");
    method += *method == '_';
    return try_name(&it, (struct part){method, method + strcspn(method, "`[:")});
}
