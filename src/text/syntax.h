// What the `parse` and `print` hooks of a row work with. Most of a hook should be pieces of format (ir/op_def.h).
// The parser gathers the op by slot, infers the types that are missing, and creates it. Every error leaves.
#pragma once

#include "ir/op_def.h"
#include "text/spelling.h"

// Reading

Context *parser_context(Parser *p);
Arena *parser_arena(Parser *p); // for lists that are needed until the op is made
Loc parser_loc(Parser *p);      // of the next token
Loc parser_op_loc(Parser *p);   // of the op that is being read
int parser_op_kind(Parser *p);
_Noreturn void parse_error(Parser *p, Loc loc, const char *format, ...) PRINTF_LIKE(3);
_Noreturn void expected(Parser *p, const char *what); // "expected WHAT, found ..."

// `format` is a string literal. Attributes that an earlier piece has set may not be repeated in {attrs}.
void parse_format(Parser *p, const char *format);

// A token is punctuation or a keyword. For next_is, "%", "^", "@", "#", "!" and "\"" stand for all that start so,
// and "0" for any integer.
bool next_is(Parser *p, const char *token);
bool accept(Parser *p, const char *token);
void expect(Parser *p, const char *token);

Text parse_keyword(Parser *p);
int64_t parse_int(Parser *p);
const Type *parse_type(Parser *p);
const Type *parse_pointer(Parser *p); // what follows !llvm.ptr
Types parse_types(Parser *p);         // one or more, with commas between
Types parse_result_types(Parser *p);  // as after `->`: one, or any number in parentheses
const Type *parse_nested(Parser *p, const Type *(*parse)(Parser *p)); // counts towards the limit of nesting
uint64_t parse_enum_case(Parser *p, const EnumDef *enumeration);
const Attr *parse_attr(Parser *p);
const Attr *parse_number_attr(Parser *p, const Type *type); // with `: type` after it if that is NULL
const Attr *parse_dictionary(Parser *p);
const Attr *parse_elements(Parser *p, const Type *type); // dense<...> without its type
const AffineMap *parse_affine_map(Parser *p);            // (d0, d1) -> (d1, d0)
Text parse_angled_text(Parser *p);                       // <...> as it is written, for an opaque attribute

// (0, max(%i, symbol(%n))), as one map whose operands are added to the slot. `sizes` gets each entry's results.
const AffineMap *parse_affine_groups(Parser *p, const char *slot, const char *keyword, Ints *sizes);

// A value's name, which has not been looked up yet.
typedef struct {
    Text name;
    int number; // after `#`
    Loc loc;
} Operand;

typedef struct {
    Operand name;
    const Type *type;
} Argument;
typedef Span(const Argument) Arguments;

Operand parse_operand(Parser *p);
void parse_location_of(Parser *p, Loc owner); // loc(...), if it is there; the owner may be NO_LOC

// A region adds itself to the op. Without `arguments`, its entry block may declare its own. A region that is read
// gets the row's implied terminator if it has no other.
Region *parse_region(Parser *p, Arguments arguments);
Region *add_empty_region(Parser *p);

// The op so far. A type that is NULL is given later, by a format or by set_type, or is inferred.
void add_operand(Parser *p, const char *slot, Operand operand, const Type *type);
void add_value(Parser *p, const char *slot, Value *value);
void set_type(Parser *p, const char *slot, const Type *type); // of each of its operands, or of its one result
void set_types(Parser *p, const char *slot, Types types);
void set_attr(Parser *p, const char *name, const Attr *attr); // inherent or not; NULL removes it
void set_attrs(Parser *p, const Attr *dictionary);
int slot_count(Parser *p, const char *slot);
const Type *slot_type(Parser *p, const char *slot); // its first; NULL if none is known yet
Types slot_types(Parser *p, const char *slot);
const Attr *slot_attr(Parser *p, const char *name); // NULL unless it was set

// Starts the op again as one of this kind, and reads it by that row's syntax.
void parse_as(Parser *p, int kind);

// For syntax that stands for more than one op. The new op goes before the one that is being read.
Value *resolve_operand(Parser *p, Operand operand, const Type *type);
Op *emit_op(Parser *p, const OpSpec *spec);

// Printing. A hook writes its own first space.

Context *printer_context(Printer *p);
void print_format(Printer *p, const Op *op, const char *format);
void print_string(Printer *p, const char *string);
void print_text(Printer *p, Text text);
void print_int(Printer *p, int64_t number);
void print_newline(Printer *p); // with the op's indentation
void print_type(Printer *p, const Type *type);
void print_attr(Printer *p, const Attr *attr); // also a dictionary
void print_attr_without_type(Printer *p, const Attr *attr);
void print_affine_map(Printer *p, const AffineMap *map); // (d0, d1) -> (d1, d0), never an alias
void print_affine_results(Printer *p, const AffineMap *map, const Use *operands); // in terms of these, unless NULL
void print_enum_case(Printer *p, const EnumDef *enumeration, uint64_t value);
void print_value(Printer *p, const Value *value);
void print_argument_location(Printer *p, const Value *argument); // " loc(...)", if locations are being printed
void print_values(Printer *p, Uses values);
void print_value_types(Printer *p, Uses values);
void print_successor(Printer *p, const Block *block, Uses operands);

// " {a = 1}", or nothing. `elided` is a literal of names with spaces between. Defaults are left out too, unless listed
// as +name.
void print_attrs(Printer *p, const Op *op, const char *elided);
void print_attrs_with_keyword(Printer *p, const Op *op, const char *elided);

enum { SHOW_ARGUMENTS = 1, SHOW_TERMINATOR = 2, SHOW_EMPTY_BLOCK = 4 };
void print_region(Printer *p, const Region *region, int show);

// One op in the middle of a line, without the names of its results.
void print_op_inline(Printer *p, const Op *op);
