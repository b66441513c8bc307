// --help, from the tables of verbs and options.
#include "mcs/command_line.h"

enum {
    SUMMARY_COLUMN = 23
};

#define RANGE_HELP "A RANGE is a list such as 3-8,14, or a .mcl file of numbers and ranges.\n"

static void print_row(FILE *stream, const char *name, const char *value_name, const char *summary)
{
    int width = fprintf(stream, "  %s %s", name, value_name != NULL ? value_name : "");
    fprintf(stream, "%*s%s\n", SUMMARY_COLUMN - width, "", summary);
}

static void print_options(FILE *stream, unsigned bits)
{
    fputs("\nOptions:\n", stream);
    for (const struct mcs_option *option = options; option < options + option_count; option++)
        if (option->bit & (bits | OPTIONS_OF_ANY_VERB))
            print_row(stream, option->spelling, option->value_name, option->summary);
}

void help_print_overview(FILE *stream)
{
    fputs("Usage: mcs VERB [OPTION...] ARGUMENT...\n"
          "Merge, cut, check and print collections of JIT method contexts.\n\nVerbs:\n",
          stream);
    for (size_t i = 0; i < verb_count; i++)
        print_row(stream, verbs[i]->name, NULL, verbs[i]->summary);
    print_options(stream, ~0U);
    fputs("\nA verb may be written in any letter case, with or without a dash.\n"
          "An INPUT is a .mc or .mch file, either gzipped, a .zip, a directory, a quoted\n"
          "pattern, or - for a pipe. An OUTPUT named *.gz is compressed.\n" RANGE_HELP
          "The exit status is 0, 1 for a find of disclose, or 255 after any error or damage.\n"
          "\nExamples:\n"
          "  mcs merge all.mch first.mch second.mch -dedup\n"
          "  mcs copy --tier optimized all.mch optimized.mch.gz\n"
          "  mcs dump 14 all.mch\n"
          "\n'mcs VERB --help' describes a verb.\n",
          stream);
}

void help_print_verb(FILE *stream, const struct verb *verb)
{
    const char *gap = verb->usage[0] != '\0' ? " " : "";
    fprintf(stream, "Usage: mcs %s%s%s\n%s.\n\n%s\n", verb->name, gap, verb->usage, verb->summary, verb->details);
    if (verb->options & OPTION_RANGE)
        fputs(RANGE_HELP, stream);
    print_options(stream, verb->options);
    fprintf(stream, "\nExample:\n  mcs %s%s%s\n", verb->name, gap, verb->example);
}
