#include "shared/base/name_glob.h"

#include <strings.h>

#include "shared/base/bytes.h"
#include "shared/base/source_name.h"

#define DIGITS "0123456789"

struct extent {
    size_t start;
    size_t end;
};

// A part of a text with up to two holes in it, so that each short form of a name is matched without a copy.
struct view {
    const char *text;
    struct extent whole;
    struct extent holes[2];
    size_t class_end; // before this, each arity such as "`1" is a hole too
    bool ignore_case;
};

static size_t skip_holes(const struct view *view, size_t at)
{
    if (at < view->class_end && view->text[at] == '`')
        at += 1 + strspn(view->text + at + 1, DIGITS);
    for (size_t i = 0; i < COUNT_OF(view->holes); i++)
        if (at == view->holes[i].start)
            at = view->holes[i].end;
    return at;
}

static size_t next_character(const struct view *view, size_t at)
{
    do
        at = skip_holes(view, at + 1);
    while (at < view->whole.end && (view->text[at] & 0xc0) == 0x80);
    return at;
}

static bool is_letter(char character)
{
    return (character | 0x20) >= 'a' && (character | 0x20) <= 'z';
}

static bool bytes_match(const struct view *view, char left, char right)
{
    return left == right || (view->ignore_case && is_letter(left) && (left | 0x20) == (right | 0x20));
}

static bool view_matches(const struct view *view, const char *glob, const char *glob_end)
{
    const char *after_star = NULL;
    size_t star_end = 0;
    for (size_t at = skip_holes(view, view->whole.start); at < view->whole.end;) {
        if (glob < glob_end && *glob == '*') {
            after_star = ++glob;
            star_end = at;
        } else if (glob < glob_end && (*glob == '?' || bytes_match(view, *glob, view->text[at]))) {
            at = *glob++ == '?' ? next_character(view, at) : skip_holes(view, at + 1);
        } else if (after_star != NULL) {
            glob = after_star;
            at = star_end = next_character(view, star_end);
        } else {
            return false;
        }
    }
    while (glob < glob_end && *glob == '*')
        glob++;
    return glob == glob_end;
}

// The bracketed group that ends at `end`, which is empty when there is none.
static struct extent group_before(const char *name, size_t end, char opening, char closing)
{
    size_t depth = 0;
    for (size_t at = end; at > 0 && name[end - 1] == closing; at--) {
        depth += name[at - 1] == closing;
        if (name[at - 1] == opening && --depth == 0)
            return (struct extent){at - 1, end};
    }
    return (struct extent){end, end};
}

static bool matches_some_form(const char *glob, const char *glob_end, const char *name)
{
    size_t length = strlen(name);
    const char *last_parenthesis = strrchr(name, ')');
    struct extent parameters =
        group_before(name, last_parenthesis ? (size_t)(last_parenthesis + 1 - name) : length, '(', ')');
    const char *colon = memchr(name, ':', parameters.start);
    size_t class_end = colon ? (size_t)(colon - name) : 0;
    const struct extent instantiations[] = {group_before(name, class_end, '[', ']'),
                                            group_before(name, parameters.start, '[', ']')};
    size_t this_length = strlen(":this");
    bool has_this = length >= parameters.end + this_length && strcmp(name + length - this_length, ":this") == 0;
    const struct extent forms[] = {
        {0, parameters.start},
        {0, length},
        {0, parameters.end},
        {0, has_this ? length - this_length : 0},
        {class_end + 1, parameters.start},
        {class_end + 1, parameters.end},
    };

    for (unsigned omitted = 0; omitted < 8; omitted++) {
        struct view view = {.text = name, .class_end = omitted & 4 ? instantiations[0].start : 0};
        bool is_new_form = !(omitted & 4) || memchr(name, '`', view.class_end) != NULL;
        for (unsigned i = 0; i < COUNT_OF(instantiations); i++) {
            if (omitted & (1U << i)) {
                view.holes[i] = instantiations[i];
                is_new_form &= instantiations[i].start < instantiations[i].end;
            }
        }
        for (size_t i = 0; is_new_form && i < COUNT_OF(forms); i++) {
            view.whole = forms[i];
            if ((i == 0 || view.whole.start < view.whole.end) && view_matches(&view, glob, glob_end))
                return true;
        }
    }
    return false;
}

// Every form of a name has only words of the name itself, unless leaving out an arity joins two.
static bool has_every_word(const char *glob, const char *glob_end, const char *name)
{
    for (const char *at = name; (at = strchr(at, '`')) != NULL;) {
        at += 1 + strspn(at + 1, DIGITS);
        if (is_letter(*at))
            return true;
    }
    size_t length = strlen(name);
    for (const char *end = glob; end < glob_end; glob = ++end) {
        while (is_letter(*end))
            end++;
        if (memmem(name, length, glob, (size_t)(end - glob)) == NULL)
            return false;
    }
    return true;
}

bool glob_may_match_method(const char *glob, const char *short_name)
{
    return has_every_word(glob, glob + strcspn(glob, "*?[("), short_name);
}

// Only a class without wildcards may lack its namespace: "Shop*:*" means the namespace Shop.
static bool matches_method(const char *glob, const char *glob_end, const char *name)
{
    if (!has_every_word(glob, glob_end, name))
        return false;
    char after_class = glob[strcspn(glob, "*?[:")];
    bool names_class =
        after_class == ':' || (after_class == '[' && memchr(glob, ':', (size_t)(glob_end - glob)) != NULL);
    while (!matches_some_form(glob, glob_end, name)) {
        name += strcspn(name, ".+[:");
        if (!names_class || (*name != '.' && *name != '+'))
            return false;
        name++;
    }
    return true;
}

bool glob_matches_method(const char *glob, const char *name)
{
    return matches_method(glob, strchr(glob, '\0'), name);
}

// A glob that takes any name with certain parameters would, without them, take every body.
static bool matches_without_parameters(const void *state, const char *name)
{
    const char *glob = state;
    const char *end = glob + strcspn(glob, "(");
    return (*end == '\0' || (end > glob && end[-1] != '*')) && matches_method(glob, end, name);
}

bool glob_matches_method_or_body(const char *glob, const char *name)
{
    return has_every_word(glob, glob + strcspn(glob, "("), name) &&
           (glob_matches_method(glob, name) || source_names_test(name, matches_without_parameters, glob));
}

bool glob_matches_assembly(const char *glob, const char *assembly)
{
    struct view view = {.text = assembly, .whole = {0, strlen(assembly)}, .ignore_case = true};
    const char *end = glob + strlen(glob);
    size_t extension = strlen(".dll");
    return view_matches(&view, glob, end) || (strlen(glob) > extension && strcasecmp(end - extension, ".dll") == 0 &&
                                              view_matches(&view, glob, end - extension));
}
