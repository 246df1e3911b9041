// An op is one row of a table: its slots say what it holds, its format how it is written, and hooks do the rest.
//
//   {"arith.cmpi", ARITH_CMPI, PURE | ELEMENTWISE,
//    "#predicate: arith.cmpi, %lhs: like<int|index>, %rhs: type(lhs) -> %result: bools(lhs)",
//    "#predicate, %lhs, %rhs {attrs} : type(lhs)", .fold = fold_cmpi},
//
// SLOTS, separated by commas; results follow `->`. Operands, results, regions and successors each keep their order.
//   %name: TYPE         an operand or a result. `%name?` is optional and `%name*` variadic. If several operand slots
//                       can vary, the generic form has operandSegmentSizes. One result slot at most may vary.
//   #name: ATTR         an inherent attribute, under MLIR's name; `#name?` is optional
//   #name: ATTR = 0     a default: a number, a case of an enum, or an opaque #spelling. The generic form shows it,
//                       unless the slot is optional too. The custom form leaves it out.
//   $name               a region. `$name?` may be empty under SINGLE_BLOCK; `$name*` is any number of regions.
//   ^name               a successor, and in the same place a variadic operand slot for its arguments
//   ^name*: sizes       any number of them; the i32-array attribute `sizes` says how many operands each takes.
//                       A format reads one of them at a time.
//
// TYPE is `any` if left out. It is alternatives joined by `|`:
//   any int anyint index float ptr function opaque    `int` is signless
//   i1 i8 i32 ... f16 bf16 f32 f64
//   vector memref tensor unranked     `memref` is ranked, `unranked` is memref<*x...>, `tensor` is either
//   vector<TYPE>                      any of those four with its element, and perhaps its dimensions:
//   vector<[16] x i8>                 16 and [16] are exact, n is fixed, [n] is scalable, _ is either,
//   vector<... x _ x float>           and a first `...` is any number of dimensions
//   like<TYPE>                        TYPE, or a vector or tensor of it
// or it follows from another slot:
//   type(slot)  element(slot)  bools(slot)     its type (or an attribute's), its element, i1 in its shape
// Formats need not spell out a type that follows from another, or that is one of index, iN and fN.
//
// ATTR is one of: any unit bool i32 i64 index (integers of that type) string symbol (a flat reference) type map set
//   array dictionary i32-array i64-array (array<i64: 1, 2>) i64-list bool-list ([1, 2])
//   name (a string that formats write as @name), the name of an EnumDef, or [ATTR] for an array of them.
//
// FORMAT. Words and punctuation stand for themselves, and `backquotes` make anything do so. Spaces print as they
// stand. One follows the op's name, unless the format starts with `(`.
//   %name ^name $name   the slot's operands, successors or region. A successor comes with its operands.
//   #name               the attribute, without what its slot implies: `4`, `[1, 0]`, `slt`, `nsw, nuw`
//   quoted(name)        an enum's case as a string
//   type(name)          the types of a slot, with commas between
//   signature(a, b)     (the types of a) -> the types of b; `operands` and `results` stand for all of them
//   mixed(values, ints) `1, %i, 4`: an i64-array in which each DYNAMIC stands for the next operand
//   affine(values, map) `%i + 1, symbol(%n)`: a map's results, in terms of operands
//   {attrs}             the other attributes, if any: all but the defaults and those that a format has named.
//                       {attributes} has that keyword first. {attrs a +b} leaves out `a`, and keeps a default `b`.
//   {to %name}          an optional group. It is printed if its first slot has operands, results or blocks, or an
//   {exact #unit}       attribute that is not the default. It is read if its first item is there. A unit attribute
//                       has no text. Groups nest. A space before any `{` prints only with the contents.
#pragma once

#include "ir/symbol.h"
#include "support/buffer.h"

typedef struct Parser Parser;
typedef struct Printer Printer;

typedef enum {
    // An op with none of the first five may do anything.
    PURE = 1 << 0, // it touches no memory, though it may trap
    READS = 1 << 1,
    WRITES = 1 << 2, // or frees
    ALLOCATES = 1 << 3,
    RECURSIVE_EFFECTS = 1 << 4, // it has the effects of the ops in its regions
    TERMINATOR = 1 << 5,
    CONSTANT_LIKE = 1 << 6, // its attribute `value` is its result
    COMMUTATIVE = 1 << 7,
    ELEMENTWISE = 1 << 8, // its results and those operands that are not scalars have one shape
    ISOLATED = 1 << 9,    // its regions use no value from outside
    SYMBOL = 1 << 10,     // it has a `sym_name`, and stands in a symbol table
    SYMBOL_TABLE = 1 << 11,
    SINGLE_BLOCK = 1 << 12,
    NO_TERMINATOR = 1 << 13,
    GRAPH_REGION = 1 << 14,    // a use may come before its definition
    DEFAULT_DIALECT = 1 << 15, // ops of its dialect that stand directly in it are written without their prefix
    NAMED_RESULTS = 1 << 16,   // results print under the names of their slots: %alloc
    AFFINE_SCOPE = 1 << 17,    // values defined at its top level are affine symbols
    // A GPU's threads must come to it together, so it may not be copied into both arms of a branch that can part them.
    CONVERGENT = 1 << 18,
} Trait;

typedef enum { FOLD_NONE, FOLD_IN_PLACE, FOLD_VALUE, FOLD_CONSTANT, FOLD_POISON, FOLD_EACH } FoldKind;

typedef struct Fold {
    FoldKind kind;
    Value *value;
    const Attr *constant;
    const struct Fold *each; // one for each result: a value, a constant or poison
} Fold;

#define NO_FOLD ((Fold){FOLD_NONE})
#define FOLDED_IN_PLACE ((Fold){FOLD_IN_PLACE})
#define FOLDED_TO_POISON ((Fold){FOLD_POISON})
static inline Fold fold_to_value(Value *value) { return (Fold){FOLD_VALUE, .value = value}; }
static inline Fold fold_to_constant(const Attr *constant) { return (Fold){FOLD_CONSTANT, .constant = constant}; }

typedef struct {
    const char *name;
    int kind;
    unsigned traits;
    const char *slots, *format;

    uint16_t parents[6]; // if any, the kinds of op that it may stand in
    uint16_t terminator; // the kind that ends its blocks; it is implied where it has no operands

    // Slots and traits have been checked before `verify` runs, and nested ops before `verify_regions`.
    // What they take from the context's scratch is released for them.
    bool (*verify)(Context *ctx, const Op *op);
    bool (*verify_regions)(Context *ctx, const Op *op);
    bool (*verify_symbols)(Context *ctx, const Op *op, Symbols *symbols); // last, when all else in the table is sound

    // Each goes on where the format, if there is one, ends. They use text/syntax.h.
    void (*parse)(Parser *p);
    void (*print)(Printer *p, const Op *op);

    void (*name_result)(Buffer *name, const Value *result); // writes nothing to leave it numbered
    Fold (*fold)(Context *ctx, Op *op);
} OpDef;

typedef enum {
    ENUM_ANGLED, // #vector.kind<add>
    ENUM_SPACED, // #gpu<dim x>
    ENUM_I32,    // these two are plain integer attributes, with names in custom form only
    ENUM_I64,
} EnumForm;

struct EnumDef {
    const char *name; // "vector.kind", "gpu.dim"
    EnumForm form;

    // "eq ne slt", "none fast=127 reassoc=1 nnan": a case without a number is the one after the last, or for flags
    // the next bit. Flags print in this order, so a group stands before its members.
    const char *cases;
    const char *flag_separator; // "," or ", "; NULL unless it is a set of flags
};

// A name that only older versions of MLIR had. It is read as `kind`: by `parse`, or else by that row's syntax.
typedef struct {
    const char *name;
    int kind;
    void (*parse)(Parser *p);
} OlderOp;

// Each list ends with a zero entry.
struct Dialects {
    const OpDef *const *tables;
    const EnumDef *const *enums;
    const OlderOp *older;
    const Type *(*parse_type)(Parser *p, Text name); // what follows `!name`; NULL leaves the type opaque
    int kind_count;
    int module_kind; // the op that wraps a file's top level
};

// An op without a row has one with no traits, slots or hooks.
const OpDef *op_def(const Op *op);
static inline bool op_has(const Op *op, unsigned traits) { return op->traits & traits; }

// The attribute for a case, in the form that its enumeration has.
const Attr *enum_case_attr(Context *ctx, const EnumDef *enumeration, uint64_t value);
