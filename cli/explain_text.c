// One method's explanation, for a terminal.
#include <inttypes.h>
#include <stdlib.h>

#include "cli/explaining.h"
#include "report/words.h"
#include "shared/support/text.h"

enum {
    SHOWN_LINES = 10,
    SHOWN_INSTRUCTIONS = 5,
    SHOWN_TARGETS = 4,
    DEEPEST_INDENT = 24,
};

// An inline or a call, under the frame that holds it.
struct twig {
    uint32_t parent;
    uint32_t offset;
    uint32_t frame; // or NO_FRAME for a call
    uint32_t site;
};

struct printing {
    const struct survey *survey;
    const struct explanation *it;
    struct twig *branches;
    size_t branch_count;
    struct string_table *told; // reasons whose meaning has been given
};

static int compare_twigs(const void *left, const void *right)
{
    const struct twig *a = left, *b = right;
    const uint32_t ours[] = {a->parent, a->offset, a->frame, a->site},
                   theirs[] = {b->parent, b->offset, b->frame, b->site};
    for (size_t i = 0; i < COUNT_OF(ours); i++)
        if (ours[i] != theirs[i])
            return ours[i] < theirs[i] ? -1 : 1;
    return 0;
}

static void print_profile(const struct explanation *it, struct profile profile, int indent)
{
    for (uint32_t i = 0; i < profile.count && i < SHOWN_TARGETS; i++) {
        const struct seen_target *target = &it->targets[profile.first + i];
        printf("%*s%s", i == 0 ? indent : 0, "", i == 0 ? "the profile saw " : ", ");
        text_print_safe(stdout, target->name[0] != '\0' ? target->name : "others");
        printf(" %" PRIu32 "%%", target->percent);
    }
    if (profile.count > 0)
        puts(profile.count > SHOWN_TARGETS ? ", ..." : "");
}

static void print_reason(const struct printing *printing, const char *lead, const char *reason, int indent)
{
    printf("%*s%s: \"", indent, "", lead);
    text_print_safe(stdout, reason);
    const char *meaning = inline_reason_meaning(reason);
    bool is_new = meaning != NULL && string_table_add(printing->told, reason)->count == 1;
    printf("\"%s%s\n", is_new ? ": " : "", is_new ? meaning : "");
}

static void print_line_of(const struct printing *printing, struct il_range range)
{
    struct source_place source;
    if (sources_find(printing->survey->symbols, printing->it, range, &source)) {
        fputs("  ", stdout);
        print_source_place(stdout, &source);
    }
}

static void print_marks(const struct site *site)
{
    printf("%s%s", site->in_loop ? "  [in a loop]" : "", site->only_throws ? "  [only on the way to a throw]" : "");
}

static void print_call(const struct printing *printing, const struct site *site, int indent)
{
    printf("%*s%s%s call ", indent, "",
           !site->guarded                      ? ""
           : site->dispatch == DISPATCH_DIRECT ? "guarded "
                                               : "fallback ",
           dispatch_name(site->dispatch));
    print_short_name(stdout, site->name);
    print_line_of(printing, site->place.within);
    print_marks(site);
    puts("");
    if (site->reason[0] != '\0')
        print_reason(printing, site->reason_is_of_guess ? "its likeliest target was not inlined" : "not inlined",
                     site->reason, indent + 4);
    if (survey_first_refusal(printing->survey, site) != NULL)
        print_reason(printing, "at first", survey_first_refusal(printing->survey, site), indent + 4);
    bool is_told = false;
    for (uint32_t i = 0; i < printing->it->frame_count; i++)
        is_told |=
            printing->it->frames[i].profile.count > 0 && printing->it->frames[i].profile.first == site->profile.first;
    if (!is_told)
        print_profile(printing->it, site->profile, indent + 4);
}

static void print_branches(const struct printing *printing, uint32_t parent)
{
    const struct explanation *it = printing->it;
    uint32_t depth = it->frames[parent].depth;
    int indent = 4 + 2 * (int)(depth < DEEPEST_INDENT ? depth : DEEPEST_INDENT);
    for (const struct twig *twig = printing->branches; twig < printing->branches + printing->branch_count; twig++) {
        if (twig->parent == parent && twig->frame == NO_FRAME)
            print_call(printing, &it->sites[twig->site], indent);
        if (twig->parent != parent || twig->frame == NO_FRAME)
            continue;
        const struct frame *frame = &it->frames[twig->frame];
        printf("%*s%sinlined ", indent, "", frame->guarded ? "guarded, " : "");
        print_short_name(stdout, frame->name);
        print_line_of(printing, frame_place(frame).owner);
        if (frame->samples > 0) {
            fputs(" ", stdout);
            print_share(stdout, frame->samples, it->samples);
        }
        puts("");
        print_profile(it, frame->profile, indent + 4);
        print_branches(printing, twig->frame);
    }
}

static void print_tree(struct printing *printing, enum tier tier)
{
    const struct explanation *it = printing->it;
    printing->branches = must_allocate((size_t)it->frame_count + it->site_count, sizeof(struct twig));
    for (uint32_t i = 1; i < it->frame_count; i++)
        printing->branches[printing->branch_count++] =
            (struct twig){it->frames[i].parent, it->frames[i].call_offset, i, 0};
    for (uint32_t i = 0; i < it->site_count; i++)
        if (it->sites[i].kind == SITE_CALL)
            printing->branches[printing->branch_count++] =
                (struct twig){it->sites[i].place.within.frame, it->sites[i].place.within.first, NO_FRAME, i};
    qsort(printing->branches, printing->branch_count, sizeof(struct twig), compare_twigs);
    printf("  Inlines and calls: %s, %s%s\n", phrase_counted(it->frame_count - 1, "inline").text,
           phrase_counted(printing->branch_count - (it->frame_count - 1), "call").text,
           tier_is_optimized(tier) || it->frame_count > 1 || tier == TIER_UNKNOWN ? "" : "; this tier inlines nothing");
    print_branches(printing, 0);
    free(printing->branches);
}

void print_site(struct symbols *symbols, const struct explanation *it, const struct site *site)
{
    if (site->kind == SITE_ALLOCATION) {
        printf("%s ", allocation_form_name(site->form));
        text_print_safe(stdout, site->name[0] != '\0' ? site->name : "(type not known)");
    } else if (site->kind == SITE_CALL) {
        printf("%s call ", dispatch_name(site->dispatch));
        print_short_name(stdout, site->name);
    } else {
        printf("check at 0x%04" PRIX32, site->offset);
    }
    const struct place *place = &site->place;
    if (place->owner.frame != NO_FRAME ? place->owner.frame > 0 : place->within.frame > 0) {
        fputs(place->owner.frame != NO_FRAME ? "  in " : "  somewhere under ", stdout);
        print_short_name(stdout,
                         it->frames[place->owner.frame != NO_FRAME ? place->owner.frame : place->within.frame].name);
    }
    print_marks(site);
    struct source_place source;
    bool is_own = sources_find(symbols, it, place->owner, &source);
    if (is_own || sources_find_nearest(symbols, it, place, &source)) {
        fputs(is_own ? "  " : "  from ", stdout);
        print_source_place(stdout, &source);
        print_source_text(stdout, &source);
    }
    puts("");
}

static void print_sites(const struct printing *printing, enum site_kind kind, const char *title)
{
    const struct explanation *it = printing->it;
    uint32_t count = 0;
    for (uint32_t i = 0; i < it->site_count; i++)
        count += it->sites[i].kind == kind;
    printf(count > 0 ? "  %s: %" PRIu32 "\n" : "  %s: none\n", title, count);
    for (uint32_t i = 0; i < it->site_count; i++) {
        if (it->sites[i].kind == kind) {
            fputs("    ", stdout);
            print_site(printing->survey->symbols, it, &it->sites[i]);
        }
    }
}

static int compare_heat(const void *left, const void *right)
{
    const struct code_line *a = left, *b = right;
    return a->samples != b->samples ? (a->samples < b->samples) - (a->samples > b->samples)
                                    : ORDER(a->code.offset, b->code.offset);
}

// It reorders the lines.
static void print_time(struct symbols *symbols, const struct explanation *it)
{
    size_t count;
    struct line_time *times = sources_time_by_line(symbols, it, &count);
    for (size_t i = 0; i < count && i < SHOWN_LINES; i++) {
        fputs(i == 0 ? "  Time by line:\n    " : "    ", stdout);
        print_share(stdout, times[i].samples, it->samples);
        fputs("  ", stdout);
        print_source_place(stdout, &times[i].source);
        print_source_text(stdout, &times[i].source);
        puts("");
    }
    free(times);
    qsort(it->lines, it->line_count, sizeof *it->lines, compare_heat);
    for (uint32_t i = 0; i < it->line_count && i < SHOWN_INSTRUCTIONS && it->lines[i].samples > 0; i++) {
        fputs(i == 0 ? "  Hottest instructions:\n    " : "    ", stdout);
        print_share(stdout, it->lines[i].samples, it->samples);
        printf("  0x%04" PRIX32 "  ", it->lines[i].code.offset);
        text_print_safe(stdout, it->lines[i].text + strspn(it->lines[i].text, " "));
        puts("");
    }
}

void print_explanation(const struct survey *survey, const struct surveyed *method, const struct explanation *it)
{
    printf("%s\n  %s, context %" PRIu64 ", process %s\n  %s, %s, a frame of %s", method->name, tier_name(method->tier),
           method->context, method->process, phrase_counted(it->code_size, "byte").text,
           phrase_counted(it->instructions, "instruction").text, phrase_counted(it->frame_bytes, "byte").text);
    if (method->samples > 0)
        printf("; %s, %.1f%% of all", phrase_counted(method->samples, "sample").text,
               100 * (double)method->samples / (double)survey->tally.totals.samples);
    puts("");
    struct string_table told = {0};
    struct printing printing = {survey, it, .told = &told};
    print_tree(&printing, method->tier);
    print_sites(&printing, SITE_ALLOCATION, "Allocations");
    print_sites(&printing, SITE_RANGE_CHECK, "Range checks");
    if (it->samples > 0)
        print_time(survey->symbols, it);
    string_table_free(&told);
}
