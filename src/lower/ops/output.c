// vector.print and cf.assert, as calls of libc.
//
// A vector is printed by a loop with one printf for each lane. Each piece of punctuation is cut to the length that the
// lane's place calls for, so the loop has no branches:
//
//   ( ( 1, 2 ), ( 3, 4 ) )     the third lane is   printf("%.*s%.*s%ld%.*s",  2, ", ",  2, "( ( ",  3,  0, " ) )")
#include "lower/symbols.h"
#include "lower/values/compute.h"

enum { MARK_LENGTH = 2 }; // of ", " and of a bracket with its space
enum { STANDARD_ERROR = 2 };

static LirValue text_address(Lowering *l, const char *text) {
    return address_of(l, symbol_of_string(l, text_of(text)));
}

// As in mlir-runner, an index and an i1 print without a sign.
static bool prints_signed(const Type *type) {
    return type->kind == TYPE_INTEGER && type->signedness != UNSIGNED && type->width > 1;
}

static const char *conversion_for(const Type *type) {
    if (has_floats(type)) return "%g";
    return prints_signed(type) ? "%ld" : "%lu";
}

static LirValue printf_argument(Lowering *l, Val scalar) {
    if (has_floats(scalar.type)) return register_of(l, to_format(l, scalar, FLOAT_F64), EXTEND_NONE);
    return word_of(l, scalar, prints_signed(scalar.type) ? EXTEND_SIGN : EXTEND_ZERO);
}

static void print_scalar(Lowering *l, Val scalar) {
    LirValue format = text_address(l, conversion_for(scalar.type));
    call_variadic_libc(l, "printf", 1, LIR_VALUES(format, printf_argument(l, scalar)));
}

// The length of a bracket for each dimension that has a row starting at this lane.
static LirValue brackets_before(Lowering *l, const Type *type, LirValue lane) {
    LirValue length = word(l, 0);
    for (int d = 0; d < type->rank; d++) {
        LirValue row_lanes = word_mul(l, dim_stride(l, type, d), dim_size(l, type, d));
        LirValue place_in_row = word_remainder(l, lane, row_lanes);
        LirValue starts_row = word_compare(l, LIR_EQ, place_in_row, word(l, 0));
        length = word_select(l, starts_row, word_plus(l, length, MARK_LENGTH), length);
    }
    return length;
}

static LirValue repeated_text(Lowering *l, const char *text, int count) {
    Buffer all = {l->arena};
    for (int i = 0; i < count; i++) put_string(&all, text);
    return text_address(l, buffer_text(&all).at);
}

static void print_vector(Lowering *l, Val val) {
    if (!val.type->rank) val = retyped(l, val, flat_type(l, 1, false, val.type));
    const Type *type = val.type;
    LirValue format = text_address(l, arena_printf(l->arena, "%%.*s%%.*s%s%%.*s", conversion_for(type->element)).at);
    LirValue comma = text_address(l, ", ");
    LirValue opening = repeated_text(l, "( ", type->rank);
    LirValue closing = repeated_text(l, " )", type->rank);

    Walk walk = {type};
    Staged staged = stage(l, &walk, val);
    while (next_lane(l, &walk)) {
        LirValue zero = word(l, 0);
        LirValue is_later = word_compare(l, LIR_NE, walk.lane, zero);
        LirValue comma_length = word_select(l, is_later, word(l, MARK_LENGTH), zero);
        LirValue opening_length = brackets_before(l, type, walk.lane);
        LirValue closing_length = brackets_before(l, type, word_plus(l, walk.lane, 1));
        LirValue number = printf_argument(l, staged_lane(l, staged, walk.lane));
        call_variadic_libc(
            l, "printf", 1,
            LIR_VALUES(format, comma_length, comma, opening_length, opening, number, closing_length, closing));
    }
}

// The user's text is never a format, since it may hold a %.
static void print_string(Lowering *l, const char *text) {
    if (*text) call_variadic_libc(l, "printf", 1, LIR_VALUES(text_address(l, "%s"), text_address(l, text)));
}

// What follows the value: a string, or else punctuation.
static const char *trailing_text(const Op *print) {
    static const char punctuation[][MARK_LENGTH + 1] = {
        [PUNCTUATION_NEWLINE] = "\n",
        [PUNCTUATION_COMMA] = ", ",
        [PUNCTUATION_OPEN] = "( ",
        [PUNCTUATION_CLOSE] = " )",
    };
    const Attr *string = op_attr(print, "stringLiteral");
    return string ? string->text.at : punctuation[op_int(print, "punctuation")];
}

static void print(Lowering *l) {
    if (!l->target->has_libc) lower_fail(l, "cannot be compiled: %s cannot print", l->target->name);
    Val val = named_operand(l, "source");
    if (val.type && is_vector(val.type))
        print_vector(l, val);
    else if (val.type)
        print_scalar(l, val);
    print_string(l, trailing_text(l->op));
}

// abort flushes nothing, so what was printed before is flushed first.
static void abort_with(Lowering *l, const char *message) {
    LirValue every_stream = word(l, 0);
    call_libc(l, "fflush", LIR_VOID, LIR_VALUES(every_stream));
    call_variadic_libc(l, "dprintf", 2,
                       LIR_VALUES(word(l, STANDARD_ERROR), text_address(l, "%s\n"), text_address(l, message)));
    call_libc(l, "abort", LIR_VOID, (LirValues){0});
}

static void check_assertion(Lowering *l) {
    Label holds = {0};
    Label fails = {0};
    branch(l, condition_of(l, operand(l, 0)), &holds, (Vals){0}, &fails, (Vals){0});
    enter(l, &fails);
    if (l->target->has_libc) abort_with(l, op_attr(l->op, "msg")->text.at);
    lir_exit(&l->builder, (LirInst){LIR_TRAP});
    enter(l, &holds);
}

bool lower_output(Lowering *l, int kind) {
    switch (kind) {
    case CF_ASSERT: check_assertion(l); return true;
    case VECTOR_PRINT: print(l); return true;
    default: return false;
    }
}
