// What one compile made of its method: the inlines, and the calls, allocations and other costs in the code.
// It holds IL offsets; sources.h turns them into lines.
#pragma once

#include "replay/answers/compile.h"
#include "replay/explain/paths/path.h"
#include "replay/jit/find_jit.h"
#include "shared/base/hash.h"
#include "shared/format/definitions.h"
#include "shared/support/list.h"
#include "shared/support/string_table.h"

#define NO_FRAME UINT32_MAX
#define NO_OFFSET UINT32_MAX

// Some IL of one frame: the instruction in question is at `first`, at `last`, or between them.
struct il_range {
    uint32_t frame; // or NO_FRAME
    uint32_t first; // or NO_OFFSET
    uint32_t last;
};

// Where code came from, as far as that is certain.
struct place {
    // Whose IL it is. Of several copies of one inlinee, this may name any.
    struct il_range owner;
    // The innermost frame that holds it, itself or through its inlinees. Never NO_FRAME; the owner when all is known.
    struct il_range within;
};

enum dispatch {
    DISPATCH_DIRECT,
    DISPATCH_VIRTUAL,
    DISPATCH_INTERFACE,
    DISPATCH_DELEGATE,
    DISPATCH_POINTER,
};

// A run of explanation.targets. Of what the profile saw at a call, the commonest is first.
struct profile {
    uint32_t first;
    uint32_t count;
};

struct seen_target {
    const char *name; // a class or, for a delegate, a method
    uint32_t percent;
    uint64_t key; // of one of site.targets: see method_key
};

// The method itself, or one inlined copy of a callee. They are in preorder, with the method first.
struct frame {
    const char *name;
    uint64_t method;      // its handle in the context
    uint32_t parent;      // NO_FRAME for the first
    uint32_t call_offset; // in the parent's IL, or NO_OFFSET
    uint32_t depth;
    const char *reason; // the JIT's, for inlining it
    bool guarded;       // it runs only behind a test of the class or the delegate's target
    struct profile profile;
    bool has_profile; // the JIT had counts for this method
    uint32_t il_size;
    uint64_t il_hash; // with its tokens blanked, so it survives an edit elsewhere in the assembly
    uint64_t spared;  // the type_bit of each type that its IL allocates and its code does not
    // For finding its symbols. Empty and zero in a recording of format 1.
    const char *assembly;
    struct stored_module module;
    uint32_t token;
    uint64_t samples; // that are known to lie in it or in its inlinees
    uint64_t callee_samples;
};

static inline uint64_t type_bit(const char *name)
{
    return UINT64_C(1) << hash_64(name, strlen(name)) % 64;
}

enum site_kind {
    SITE_CALL, // of a method; the JIT's helpers do not count
    SITE_ALLOCATION,
    SITE_RANGE_CHECK,
    // The other costs, in the order of enum change_kind.
    SITE_CAST,
    SITE_STORE_CHECK,
    SITE_WRITE_BARRIER,
    SITE_CLASS_INIT,
    SITE_GENERIC_LOOKUP,
    SITE_DIVISION,
    SITE_STRUCT_COPY,
    SITE_ZEROING,
    SITE_LOCK,
    SITE_UNOPTIMIZED,
    SITE_KIND_COUNT
};

// How reports list sites: each of the first kinds alone, and the other costs together.
enum {
    SITE_COSTS = SITE_CAST,
    SITE_GROUP_COUNT
};

enum allocation_form {
    ALLOCATES_OBJECT,
    ALLOCATES_ARRAY,
    ALLOCATES_BOX,
    ALLOCATES_STRING,
};

// That rounding may leave in a sum of shares, as a part of it.
#define SHARE_ERROR 1e-5F

// A site's bit, and those of the sites that a way to it may pass. Sites share bits when there are more than 64.
struct turn {
    uint64_t own, passed;
};

// Whether no way passes both, in one round of any loop.
static inline bool turns_exclude(struct turn a, struct turn b)
{
    return (a.own & b.own) == 0 && a.own != b.own && (a.own & b.passed) == 0 && (b.own & a.passed) == 0;
}

// Stands for either.
static inline struct turn turns_join(struct turn a, struct turn b)
{
    return (struct turn){a.own | b.own, a.passed | b.passed};
}

// Whether a site runs again with each of the calls by which its method calls itself. The other costs have no turns.
static inline bool turn_repeats(struct turn site, struct turn recursion)
{
    return recursion.own != 0 && (site.own == 0 || !turns_exclude(site, recursion));
}

// What the sources say of a site: see rules/remarks.c. Either may be NULL.
struct remarks {
    const struct allowances *allowances;
    const struct source_place *line;
};

// One instruction of the code. IL that the JIT copied, as in a cloned loop, gives a site for each copy.
struct site {
    enum site_kind kind;
    uint32_t offset;      // in the code
    uint32_t instruction; // how many come before it
    struct place place;
    bool only_throws; // every path from here ends in a throw
    bool in_loop;
    const char *name; // the callee, or the type that it is about; "" when it is unknown or there is none
    uint64_t handle;  // of the same, or 0
    uint64_t il_hash; // the callee's, as in a frame; 0 unless the JIT read its IL
    enum allocation_form form;
    enum dispatch dispatch;
    bool guarded;            // one arm of a test of the class: direct when the guess holds, or else the fallback
    const char *reason;      // the JIT's, for not inlining the call; "" when it gave none
    bool reason_is_of_guess; // it is about the likeliest target of an indirect call
    struct profile profile;
    uint64_t samples;          // on its own instructions
    uint64_t callee_samples;   // in whatever those call
    uint32_t last_instruction; // of a copy or a zeroing
    uint64_t id;               // see explanation_identify_sites
    enum how_often how_often;  // as its path says
    struct path path;
    struct remarks remarks;
    struct il_range twins;  // of the first frame: other statements that the JIT merged with its own; zeros for none
    uint32_t merged;        // how many more operations the JIT joined in it
    uint64_t callee_key;    // of a direct call: see method_key
    struct profile targets; // of a virtual call: the methods that the assemblies have for it
    bool has_sure_target;   // so no other assembly can have another
    uint32_t bytes;         // of a copy or a zeroing; 0 when only the running code knows
    const char *helper;     // that one of the other costs calls, without CORINFO_HELP_; or ""
    bool in_prolog;
    bool is_written_out;  // a range check in the IL of the framework, as in Span.Slice
    bool in_slow_copy;    // of a cloned loop, which runs only when the tests before the fast copy fail
    float share;          // of the method's calls that come here, if each branch split them evenly
    struct turn turn;     // of a call or an allocation
    uint32_t like_before; // the most sites of its kind that a way to it passes
};

enum line_kind {
    LINE_OTHER, // comments, data and blank lines
    LINE_LABEL,
    LINE_INSTRUCTION,
};

enum flow {
    FLOW_NEXT,
    FLOW_CALL,
    // The rest end a block.
    FLOW_BRANCH,
    FLOW_JUMP,
    FLOW_SWITCH,
    FLOW_TAIL_CALL,
    FLOW_RETURN,
    FLOW_TRAP, // follows a call that does not return
};

struct machine_instruction {
    char mnemonic[20];
    const char *operands;     // to the end of the line
    uint32_t operands_length; // without the JIT's comment
    // Of a call: the part of `operands` that names the callee, if any.
    uint32_t callee_start, callee_length;
    bool calls_register; // or the address that one points to
    enum flow flow;
    uint32_t offset;
    uint32_t size;
    uint32_t block;
    uint32_t label; // that it names, or NONE
};

enum number_kind {
    NUMBER_UNKNOWN,
    NUMBER_METHOD,
    NUMBER_CLASS,
    NUMBER_MEMBER, // the handle of a field, or of a method that is not called
    NUMBER_FIELD,  // where a static field or a table lies, or its offset from the statics of its class
    NUMBER_DATA,   // a literal, a Type, or the counts of a profile
    NUMBER_VALUE,  // what a static readonly field holds, which may be a frozen object
    NUMBER_OTHER,
    NUMBER_ENTRY, // where a method is called, or a cell that holds that
    NUMBER_STUB,  // a cell through which a virtual call is dispatched
    NUMBER_HELPER,
};

// A number, and what the runtime's answers say that it stands for.
struct known_number {
    uint64_t number;
    enum number_kind kind;
    uint64_t handle;  // the method, class or field; for a helper, the class that it was made for, or 0
    const char *name; // a helper's has no CORINFO_HELP_
};

// A line of the JIT's plain listing. All but `kind` and the two texts is empty unless it is an instruction. `named` is
// safe text, in which each number that the runtime chose is replaced by what it stands for, in braces.
struct code_line {
    enum line_kind kind;
    const char *text;
    struct machine_instruction code; // its operands point into `text`
    uint32_t site;                   // the first that it is, or NONE
    struct known_number constant;    // that it leaves in a register, calls through one, or else refers to
    const char *note;                // the name of that, or of its site's subject, if the text lacks it
    const char *named;
    bool is_later_part; // of a named number, which arm64 builds 16 bits at a time
    struct place place;
    uint64_t samples;
    uint64_t callee_samples;
};

// No text is NULL. Texts come from a collection, so they must be escaped.
struct explanation {
    uint64_t key; // see method_key
    bool only_throws;
    uint32_t code_size;
    uint32_t instructions;
    uint32_t frame_bytes;
    uint32_t prolog_zeroed_bytes; // even when they are too few for a site
    uint32_t loose_bytes[2][2];   // see struct block_moves
    uint64_t samples;             // those that have a code offset
    uint64_t total_samples;       // likewise, with those in callees
    struct emptied_fields emptied;
    struct frame *frames; // once it is unpacked, the start of all its memory
    struct site *sites;   // in the order of the code
    struct seen_target *targets;
    struct guard *guards;
    spot *filled;            // the fields that it fills, in order
    struct code_line *lines; // only when they were asked for
    const char *handlers;    // with the lines: a comment for each clause that handles exceptions
    uint32_t frame_count, site_count, target_count, guard_count, filled_count, line_count;
};

// In a worker: compile_context, with a plain listing whatever the settings say. When the compile made code, appends
// the packed explanation to `packed` and returns true. `compilation` is what compile_context would have given, apart
// from its debug information and what it printed.
bool explain_compile(const struct chosen_jit *jit, const struct jit_settings *settings, const struct context *context,
                     bool with_lines, struct compilation *compilation, struct buffer *packed);
// Appends the explanation with its arrays and texts.
void explanation_pack(const struct explanation *it, struct buffer *packed);
// Takes a packed explanation, at any alignment, off the front of `packed`. False when it is malformed.
bool explanation_unpack(struct span *packed, struct explanation *it);
void explanation_free(struct explanation *explanation);

// By which a call finds its callee's context.
uint64_t method_key(const struct method_definition *definition);

// An inlinee, or a call that stayed.
struct branch {
    uint32_t depth;            // 1 directly under the method
    const struct frame *frame; // or NULL
    const struct site *call;   // or NULL
};

struct inline_tree {
    LIST_OF(struct branch);
};

// In preorder, and each frame's own in the order of its IL. The caller frees the list.
struct inline_tree explanation_tree(const struct explanation *it);
// Gives each site an id from its assembly, its owner, its kind, its subject, and its order among the like.
void explanation_identify_sites(const struct explanation *explanation);

struct distinct_sites {
    LIST_OF(const struct site *);
};

// Without copies and those that only throw, in the order of the code. With `by_operation`, a site comes again for
// each that was merged into it. The caller frees the list.
struct distinct_sites explanation_distinct_sites(const struct explanation *explanation, bool by_operation);
// The call that brought an inlinee in.
struct place frame_place(const struct frame *frame);
// The same position as the frame's caller sees it. Its frame is NO_FRAME for the first frame.
struct il_range range_in_parent(const struct explanation *explanation, struct il_range range);

// A call's kind is that of its dispatch.
enum change_kind site_change_kind(const struct site *site);
// Of one of the other costs: "cast to Shop.Cart", "zeroing of 40 bytes in the prolog". The text is not safe to print.
void site_describe_cost(struct buffer *text, const struct site *site);
// "direct", "virtual", "interface", "delegate" or "pointer".
const char *dispatch_name(enum dispatch dispatch);
// "object", "array", "box" or "string".
const char *allocation_form_name(enum allocation_form form);
// A reason of the JIT's in plain words, or NULL.
const char *inline_reason_meaning(const char *reason);
// What the JIT says of a callee once the runtime remembers that it cannot be inlined.
#define CACHED_REFUSAL "noinline per IL/cached result"
// Keeps in `refusals`, by callee, the first reason that later compiles will give as CACHED_REFUSAL.
void refusals_add(struct string_table *refusals, const struct explanation *explanation);
// The reason that the site's cached refusal stands for, or NULL.
const char *refusals_find_first(const struct string_table *refusals, const struct site *site);

static inline bool site_is_cost(const struct site *site)
{
    return site->kind >= SITE_CAST;
}

static inline uint64_t line_time(const struct code_line *line)
{
    return line->samples + line->callee_samples;
}

static inline uint64_t site_time(const struct site *site)
{
    return site->samples + site->callee_samples;
}

static inline uint64_t frame_time(const struct frame *frame)
{
    return frame->samples + frame->callee_samples;
}

static inline unsigned site_group(const struct site *site)
{
    return site_is_cost(site) ? SITE_COSTS : site->kind;
}

// The frame that owns it or, if that is not known, that holds it.
static inline uint32_t holder_of(const struct place *place)
{
    return place->owner.frame != NO_FRAME ? place->owner.frame : place->within.frame;
}

static inline bool instruction_is(const struct machine_instruction *instruction, const char *mnemonic)
{
    // Unlike strcmp, this compiles to a comparison or two.
    return memcmp(instruction->mnemonic, mnemonic, strlen(mnemonic) + 1) == 0;
}

static inline bool instruction_calls(const struct machine_instruction *instruction)
{
    return instruction->flow == FLOW_CALL || instruction->flow == FLOW_TAIL_CALL;
}

#define HELPER_PREFIX "CORINFO_HELP_"
// Whether it calls a helper with `part` in its name. On arm64, only the register's constant may tell.
static inline bool line_calls_helper(const struct code_line *line, const char *part)
{
    const char *name =
        line->constant.kind == NUMBER_HELPER ? line->constant.name : strstr(line->code.operands, HELPER_PREFIX);
    return instruction_calls(&line->code) && name != NULL && strstr(name, part) != NULL;
}
