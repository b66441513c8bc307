// What a method's calls lead to, for a terminal.
#include <inttypes.h>

#include "report/explain/explain.h"

enum {
    SHOWN_LINKS = 3,
    SHOWN_UNFOLLOWED = 8,
};

static const char *chain_text(struct printer *printer, const struct chain *through)
{
    const char *text = "";
    for (uint32_t i = 0; i < through->count && i <= SHOWN_LINKS; i++) {
        const char *name = i < SHOWN_LINKS ? short_name(printer, through->items[i]) : "...";
        text = formatted(printer, "%s%s%.*s", text, i == 0 ? ", through " : " > ", (int)strcspn(name, "("), name);
    }
    return text;
}

static void print_reached(struct printer *printer, const struct reached_site *reached)
{
    fprintf(printer->stream, "    %s\n", site_text(printer, &reached->site, chain_text(printer, &reached->through)));
}

void print_allocations(struct printer *printer, const struct followed *followed)
{
    const struct explanation *it = printer->it;
    uint32_t count = followed->allocations.count;
    for (uint32_t i = 0; i < it->site_count; i++)
        count += it->sites[i].kind == SITE_ALLOCATION;
    bool saw_all = followed->unfollowed.count + followed->side_paths == 0;
    fprintf(printer->stream, "  Allocations: %s\n",
            count > 0 ? phrase_count(count).text
            : saw_all ? "none"
                      : "0 found, but not every call was followed");
    for (uint32_t i = 0; i < it->site_count; i++)
        if (it->sites[i].kind == SITE_ALLOCATION)
            fprintf(printer->stream, "    %s\n", site_text(printer, &it->sites[i], ""));
    LIST_EACH (reached, followed->allocations)
        print_reached(printer, reached);
    if (saw_all)
        return;
    fprintf(printer->stream, "  Not followed: %s", phrase_counted(followed->unfollowed.count, "call").text);
    if (followed->side_paths > 0)
        fprintf(printer->stream, ", and %s on side paths of callees", phrase_count(followed->side_paths).text);
    fputc('\n', printer->stream);
    for (uint32_t i = 0; i < followed->unfollowed.count && i < SHOWN_UNFOLLOWED; i++)
        print_reached(printer, &followed->unfollowed.items[i]);
    if (followed->unfollowed.count > SHOWN_UNFOLLOWED)
        fprintf(printer->stream, "    and %" PRIu32 " more, which --json has\n",
                followed->unfollowed.count - SHOWN_UNFOLLOWED);
}
