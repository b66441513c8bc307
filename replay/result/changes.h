// What changed in a method, and why. The texts are the result's: safe to print, and "" where they do not apply.
#pragma once

#include "replay/run/comparison.h"
#include "shared/support/text_list.h"

enum change_kind {
    CHANGE_ALLOCATION,
    CHANGE_RANGE_CHECK,
    CHANGE_CALL,          // that the other side inlined
    CHANGE_INDIRECT_CALL, // that the other side called directly or inlined
    // The other costs, in the order of enum site_kind.
    CHANGE_CAST,
    CHANGE_STORE_CHECK,
    CHANGE_WRITE_BARRIER,
    CHANGE_CLASS_INIT,
    CHANGE_GENERIC_LOOKUP,
    CHANGE_DIVISION,
    CHANGE_STRUCT_COPY,
    CHANGE_ZEROING,
    CHANGE_LOCK,
    CHANGE_UNOPTIMIZED,
    CHANGE_KIND_COUNT
};

// From the rarest.
enum how_often {
    RUNS_ONCE,       // in an initialiser, or to fill a cache
    RUNS_SOMETIMES,  // for growth, to fill a pool, or on a callee's side path
    RUNS_EVERY_CALL, // whenever its line does
    RUNS_IN_LOOP,
    HOW_OFTEN_COUNT
};

// The edit that a site comes of, where that lies elsewhere.
struct related {
    const char *text; // NULL when there is none
    const char *method;
    const char *file;
    uint32_t line;
};

// The comment that accepts a site.
struct allowance {
    const char *reason; // NULL when there is none
    const char *file;
    uint32_t line;
};

// A site that only one side has. Apart from its id and its instruction, it reads the same in every method that inlines
// it.
struct change {
    enum change_kind kind;
    uint64_t id;    // 0 when a stored result has none
    uint64_t cause; // of a site in a callee that other methods may reach too: its id there; or 0
    const char *text;
    const char *method; // whose IL it is, or else the innermost that holds it
    const char *file;
    uint32_t line;
    uint32_t column;      // or 0
    uint32_t il_offset;   // or NONE
    uint32_t instruction; // how many come before it in its side's listing; NONE when a stored result does not say
    const char *type;     // that it allocates, casts to or initialises
    const char *form;     // of an allocation
    const char *callee;   // these three are a call's
    const char *dispatch;
    const char *reason;
    const char *helper; // that one of the other costs calls
    uint32_t bytes;     // of a copy or a zeroing; 0 when only the running code knows
    enum how_often how_often;
    struct related related;
    struct allowance allowance;
    LIST(const char *) through; // the calls that lead to a site in a callee, outermost first; changes_free frees it
};

enum cause_kind {
    CAUSE_IL,
    CAUSE_INLINEE,
    CAUSE_JIT,
    CAUSE_DECLARATIONS,
    CAUSE_PROFILE,
    CAUSE_CLASS_STATE,
    CAUSE_CALLEE,
    CAUSE_KIND_COUNT
};

struct cause {
    enum cause_kind kind;
    const char *method; // whose IL changed
};

struct change_list {
    LIST_OF(struct change);
};

struct changes {
    bool were_sought;
    const char *unexplained;              // why they could not be found, or NULL
    bool profile_only;                    // the cause may differ between two runs of one program
    struct change_list sites[SIDE_COUNT]; // the base's are gone, and the diff's are new
    struct text_list helpers[SIDE_COUNT]; // that the costs of only that side call
    struct change_list unfollowed;        // new calls behind which nothing could be seen
    struct change_list allowed;           // new sites that a comment accepts
    LIST(struct cause) causes;
};

// As in the options and the JSON.
extern const char *const change_kind_names[CHANGE_KIND_COUNT];
extern const char *const cause_kind_names[CAUSE_KIND_COUNT];
extern const char *const how_often_names[HOW_OFTEN_COUNT];
// As in a sentence: "range check".
extern const char *const change_kind_nouns[CHANGE_KIND_COUNT];

// Whether it counts in the totals, the ranking and the gate.
static inline bool runs_often(enum how_often how_often)
{
    return how_often >= RUNS_EVERY_CALL;
}

// Makes a bit for each kind of "KIND,...". The error is the rest of a sentence about whatever was given the list.
bool change_kinds_read(const char *list, unsigned *kinds, struct error *error);
// The caller frees it. Among many methods, their own IL and an inlinee's are told alike.
char *cause_text(struct cause cause, bool among_many);
// Adds those that run often to `counts`, and returns how many they are.
uint64_t changes_count(const struct change_list *sites, uint64_t counts[CHANGE_KIND_COUNT]);
void change_list_free(struct change_list *sites);
void changes_free(struct changes *changes);
