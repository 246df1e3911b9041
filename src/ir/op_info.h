// A row with its slots compiled, for the code that is driven by rows: op creation, the verifier and the text.
#pragma once

#include "ir/op_def.h"

// One of the alternatives that a slot's type may be.
typedef struct TypeRule TypeRule;

typedef enum {
    RULE_ANY,
    RULE_UNIT,
    RULE_INTEGER, // of `type`
    RULE_STRING,
    RULE_NAME,
    RULE_SYMBOL,
    RULE_TYPE,
    RULE_MAP,
    RULE_SET,
    RULE_ARRAY, // of `element`, if there is one
    RULE_DICTIONARY,
    RULE_DENSE_ARRAY, // of `type`
    RULE_ENUM,
} AttrRuleKind;

typedef struct AttrRule {
    AttrRuleKind kind;
    AttrKind attr_kind;
    const Type *type;
    const EnumDef *enumeration;
    const struct AttrRule *element;
} AttrRule;

typedef enum { SLOT_OPERAND, SLOT_RESULT, SLOT_ATTR, SLOT_REGION, SLOT_SUCCESSOR, SLOT_KIND_COUNT } SlotKind;
typedef enum { ONE, OPTIONAL, VARIADIC } Arity;
typedef enum { SAME_TYPE, ELEMENT_OF, BOOLS_OF } Derivation;

typedef struct Slot {
    Text name; // a zero byte follows it
    SlotKind kind;
    Arity arity;
    int index;     // among the slots of its kind
    bool is_fixed; // neither it nor one before it can vary

    const TypeRule *type_rule; // NULL for any type
    const Type *only_type;     // if the rule leaves no choice
    const struct Slot *source; // the slot that its type follows from
    Derivation derivation;

    AttrRule attr_rule;
    const Attr *default_attr;

    const struct Slot *operands, *sizes; // of a successor
} Slot;

typedef Span(const Slot) Slots;

// Sets of attribute slots are bits in a word.
enum { MAX_SLOTS = 64 };

struct OpInfo {
    Text name, dialect;
    const OpDef *def;
    Slots slots[SLOT_KIND_COUNT];                      // attributes are sorted by name
    int least[SLOT_KIND_COUNT], most[SLOT_KIND_COUNT]; // operands, results, regions and successors that it may have
    const Slot *segment_sizes;                         // operandSegmentSizes, if the op needs it
};

const OpInfo *info_of_kind(Context *ctx, int kind);
const OpInfo *find_info(Context *ctx, Text name); // NULL if there is no such row

// If not, the module has no op of this kind, and need not be searched for one.
static inline bool kind_has_been_used(const Context *ctx, int kind) {
    return ctx->info_of_kind && ctx->info_of_kind[kind];
}

// Such an op has any operands, results and regions, and its properties as its one attribute.
const OpInfo *unregistered_info(Context *ctx, Text name);

// These give NULL if the row has no such slot.
const Slot *find_slot(const OpInfo *info, SlotKind kind, Text name);

static inline const Slot *slot_named(const OpInfo *info, SlotKind kind, const char *name) {
    Slots slots = info->slots[kind];
    for (int i = 0; i < slots.count; i++)
        if (slots.at[i].name.at[0] == name[0] && !strcmp(slots.at[i].name.at, name)) return &slots.at[i];
    return NULL;
}

// An op whose results have no types, whose operands and successors are not set, and whose attributes are NULL.
Op *op_allocate(Context *ctx, const OpInfo *info, int operands, int results, int regions, int successors);

// One for each attribute slot; NULL where it is absent.
static inline const Attr **slot_attrs(const Op *op) {
    return (const Attr **)op_successors(op) - op->info->slots[SLOT_ATTR].count;
}

// Gives attributes that are absent their defaults, unless they are optional.
void op_fill_defaults(Op *op);

// A slot's part of the op's operands, results, regions or successors.
typedef struct {
    int first, count;
} Range;
Range varying_slot_range(const Op *op, const Slot *slot);

static inline Range slot_range(const Op *op, const Slot *slot) {
    return slot->is_fixed ? (Range){slot->index, 1} : varying_slot_range(op, slot);
}

static inline Uses slot_operands(const Op *op, const Slot *slot) {
    Range range = slot_range(op, slot);
    return (Uses){op->operands + range.first, range.count};
}

// The rules (ir/rule.c)

// A cursor in a row's string, which skips spaces.
typedef const char *RowText;
bool row_accept(RowText *text, const char *token);
Text row_word(RowText *text);

const TypeRule *compile_type_rule(Context *ctx, RowText *text);
const Type *rule_only_type(const TypeRule *rule);
// What the rule asks for, if that is a vector or a memref and `type` is of another kind; or else NULL.
const char *rule_other_kind(const TypeRule *rule, const Type *type);
bool type_fits(const TypeRule *rule, const Type *type);
void describe_type_rule(Buffer *out, const TypeRule *rule);
const Type *derived_type(Context *ctx, Derivation derivation, const Type *source);

AttrRule compile_attr_rule(Context *ctx, RowText *text);
bool attr_fits(const AttrRule *rule, const Attr *attr);
void describe_attr_rule(Buffer *out, const AttrRule *rule);

// Enumerations (ir/enum.c)

const EnumDef *find_enum(const Dialects *dialects, Text name);
bool enum_value(const EnumDef *enumeration, Text name, uint64_t *value);
bool enum_holds(const EnumDef *enumeration, uint64_t value);
void put_enum(Buffer *out, const EnumDef *enumeration, uint64_t value);
void put_enum_cases(Buffer *out, const EnumDef *enumeration); // "a, b or c"
