// The parser's state, and what its files share. There is no stream of tokens: `at` rests on the first byte of the
// next one, and whoever knows what may come there reads it. That is how `4x8xi32` can be a shape and a type.
#pragma once

#include "ir/op_info.h"
#include "text/syntax.h"

// An operand or a result of the op that is being read.
typedef struct {
    Operand name;
    Value *value; // if it is given instead of a name
    const Type *type;
} Item;
typedef Array(Item) Items;

// That op. All of it lives in the scratch arena.
typedef struct {
    const OpInfo *info;
    Loc loc;
    bool is_generic;  // then all operands are one group, and so are all results
    Items *groups[2]; // for each slot, by SLOT_OPERAND and SLOT_RESULT
    const Attr **attrs;
    const Attr *discardable;
    Array(Region *) regions;
    Array(Block *) successors;
    Array(int64_t) successor_sizes; // of a variadic successor slot
} Draft;

typedef struct NameBinding NameBinding;
typedef struct ForwardUse ForwardUse;
typedef struct BlockLabel BlockLabel;

// The names of a region.
typedef struct Scope {
    NameBinding *bindings;
    BlockLabel *labels;
    Table label_table;
} Scope;

typedef struct {
    Text name; // with its `#` or `!`
    const Attr *attr;
    const Type *type;
    Text location;        // as it is written, if it is one; then `attr` is made when it is first needed
    int64_t size;         // of its text, with the aliases in it spelt out
    Text kept_name;       // if the output defines it
    SourceOrigin *origin; // of a location, once that has been looked for
} Alias;

struct Parser {
    Context *ctx;
    const char *at, *end;     // a zero byte stands at `end`, so a scan that stops at one needs no bound
    const char *previous_end; // of the last token
    int depth;

    Draft *draft;
    Block *block; // that takes new ops
    Text default_dialect;

    Scope *scope;
    Table values;
    NameBinding *spare_bindings;
    ForwardUse *forward_uses;

    int64_t alias_bytes;         // that the aliases used so far stand for
    Array(Text) later_locations; // aliases of locations that were used before their definition
    Table memos;
};

// Tokens (lexer.c)

static inline bool is_digit(int c) { return (unsigned)(c - '0') < 10; }
static inline bool is_letter(int c) { return (unsigned)((c | 0x20) - 'a') < 26; }
static inline bool is_hex_digit(int c) { return is_digit(c) || (unsigned)((c | 0x20) - 'a') < 6; }
static inline bool starts_keyword(int c) { return is_letter(c) || c == '_'; }

// What a byte may be part of: a keyword (and so any name), or only a name after a sigil.
enum { IN_KEYWORD = 'k', IN_NAME = 'n' };
extern const char byte_roles[256];
static inline bool is_keyword_char(int c) { return byte_roles[(unsigned char)c] == IN_KEYWORD; }
static inline bool is_name_char(int c) { return byte_roles[(unsigned char)c] > ' '; }

static inline char peek(const Parser *p) { return *p->at; }
// `{-#` opens the file's resources, which may follow an op that could go on with a dictionary or a region.
static inline bool next_is_brace(const Parser *p) { return peek(p) == '{' && !(p->at[1] == '-' && p->at[2] == '#'); }
static inline Loc loc_at(const Parser *p, const char *at) { return (Loc)(at - p->ctx->diag.source.at); }
static inline Loc here(const Parser *p) { return loc_at(p, p->at); }
static inline Arena *scratch(const Parser *p) { return &p->ctx->scratch; }
static inline Text text_since(const Parser *p, const char *start) {
    return (Text){start, (int)(p->previous_end - start)};
}

void skip_space(Parser *p);

// Ends a token at `end`, and moves on to the next.
static inline void advance_to(Parser *p, const char *end) {
    p->previous_end = end;
    p->at = end + (*end == ' ');
    if (peek(p) <= ' ' || peek(p) == '/') skip_space(p);
}

static inline bool accept_char(Parser *p, char c) {
    if (peek(p) != c) return false;
    advance_to(p, p->at + 1);
    return true;
}

static inline void expect_char(Parser *p, char c) {
    if (!accept_char(p, c)) expect(p, (char[]){c, '\0'});
}

// `for (bool more = list_starts(p, '[', ']'); more; more = list_goes_on(p, ']'))` reads a list with commas.
static inline bool list_starts(Parser *p, char open, char close) {
    return expect_char(p, open), !accept_char(p, close);
}
bool list_goes_on(Parser *p, char close);

// No text if none is next.
static inline Text peek_keyword(const Parser *p) {
    const char *end = p->at;
    if (starts_keyword(*end))
        while (is_keyword_char(*end)) end++;
    return (Text){p->at, (int)(end - p->at)};
}

Text parse_sigil_name(Parser *p); // %a, ^bb1, #map, !t
Text parse_string(Parser *p);     // it lies in the source or in the scratch arena
Text parse_symbol_name(Parser *p);
void skip_angled_text(Parser *p);

typedef struct {
    bool is_negative, is_float, is_hex;
    Text digits; // without the sign and `0x`
    Text spelling;
} Number;
Number parse_number(Parser *p);

static inline void check_depth(Parser *p, Loc loc, int depth) {
    if (depth > MAX_NESTING) parse_error(p, loc, "this is nested more than %d deep", MAX_NESTING);
}
static inline void enter_nesting(Parser *p) { check_depth(p, loc_at(p, p->at), ++p->depth); }
static inline void leave_nesting(Parser *p) { p->depth--; }

// Most types and lists are written many times in the same way, so what a short piece of text meant is remembered.
// `recall` takes a guess at the next piece, and skips it if it is known. `remember` keeps it if the guess was right.
typedef struct {
    Text spelling;
    const void *meaning;
    int64_t alias_bytes;
} Memo;
Text text_through(const Parser *p, char last); // no text if that is far
Memo recall(Parser *p, Text spelling);
const void *remember(Parser *p, Memo memo, const void *meaning);

// Literals (parse_literal.c)

// Whether constants of this type are held as bits. The others are kept as text, but for an i0, which MLIR prints as 0.
static inline bool is_held_as_bits(const Type *type) {
    return has_bits(type) || (type->kind == TYPE_INTEGER && !type->width);
}

const Attr *parse_dense(Parser *p, const Type *type); // after `dense`; with `: type` after it if that is NULL
const Attr *parse_dense_array(Parser *p);             // after `array`

// Types and attributes (parse_type.c, parse_attr.c, parse_affine.c)

bool next_is_type(const Parser *p);
const Type *parse_function_type(Parser *p);
const Attr *parse_integer_set(Parser *p);
const AffineMap *parse_affine_operands(Parser *p, Items *operands);
const Type *parse_elements_type(Parser *p); // `: tensor<2xf32>`

// Resources (resources.c)

const Attr *parse_resource_attr(Parser *p, const Type *type); // after `dense_resource`, as parse_dense
void parse_resources(Parser *p);

typedef struct {
    Text name;
    const Attr *attr;
    Loc loc;
} Entry;
typedef Array(Entry) Entries;
Entries parse_entries(Parser *p);              // {...}, sorted
void sort_entries(Parser *p, Entries entries); // by name; none may stand twice
const Attr *dictionary_of(Parser *p, Entries entries);

// Aliases, and what dialects add (parse_alias.c)

void parse_alias_definition(Parser *p);
Alias *find_alias(const Parser *p, Text name);  // NULL if there is none
void note_location_alias(Parser *p, Text name); // which may be defined later
void check_location_aliases(Parser *p);
bool names_alias(Text name); // that has just been read: it is no dialect's type or attribute
const Alias *use_alias(Parser *p, Text name);
Text kept_since(Parser *p, const char *start);     // the text, fit to be printed again
Text parse_dialect_spelling(Parser *p, Text name); // all of `#name<...>`, whose name has been read

// Locations (parse_location.c)

// Fills in the diagnostics' origins, when all aliases are known.
void find_origins(Context *ctx);

// Names (scope.c)

void define_values(Parser *p, Operand name, Value *values, int count);
Block *parse_successor(Parser *p);
Block *parse_block_label(Parser *p, Region *region);
void close_scope(Parser *p);
void check_forward_uses(Parser *p);

// Ops (draft.c, parse_format.c, parse_op.c)

void start_draft(Parser *p, const OpInfo *info);
void adopt_entries(Parser *p, Entries entries); // as the draft's attributes, inherent or not
static inline Items *draft_items(Parser *p, const Slot *slot) { return &p->draft->groups[slot->kind][slot->index]; }
void fill_type(Parser *p, const Slot *slot, const Type *type); // of each of its operands, or of its one result
void give_types(Parser *p, SlotKind kind, const Slot *slot, Types types); // to all of that kind if `slot` is NULL
Op *finish_draft(Parser *p);
void parse_custom_syntax(Parser *p);
