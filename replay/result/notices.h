// What `jitrr check` found.
#pragma once

#include "replay/result/result.h"

// In the order of their codes, from JITRR001.
enum notice_kind {
    NOTICE_VIOLATION,
    NOTICE_UNCHECKED, // a rule that could not be checked
    NOTICE_UNNEEDED,  // an allowance that accepts nothing
    NOTICE_UNFOLLOWED,
    NOTICE_ALLOWED,
    NOTICE_OTHER_FRAMEWORK, // a rule that #if keeps out of this build
    NOTICE_KIND_COUNT
};

// Its texts are safe to print, and none is NULL.
struct notice {
    enum notice_kind kind;
    // Of one that is about a rule, only the id, the text and the place. Without a line, the file is the assembly.
    struct change site;
    const char *name;      // of the method under the rule
    const char *rule_file; // "" for --forbid
    uint32_t rule_line;
};

struct notices {
    LIST_OF(struct notice); // by their place
    uint64_t counts[NOTICE_KIND_COUNT];
    uint64_t rules;   // that forbid, with --forbid as one
    uint64_t checked; // methods under them
    bool needs_no_rule;
};

static inline bool notice_has_site(const struct notice *notice)
{
    return notice->kind == NOTICE_VIOLATION || notice->kind == NOTICE_UNFOLLOWED || notice->kind == NOTICE_ALLOWED;
}

static inline int notices_status(const struct notices *notices)
{
    bool lacks_rules = notices->rules == 0 && !notices->needs_no_rule;
    return notices->counts[NOTICE_UNCHECKED] > 0 || lacks_rules ? 255 : notices->counts[NOTICE_VIOLATION] > 0 ? 2 : 0;
}
