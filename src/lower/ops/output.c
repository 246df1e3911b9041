// vector.print and cf.assert, as calls of libc.
#include "lower/symbols.h"
#include "lower/values/compute.h"

static LirValue text_address(Lowering *l, const char *text) {
    return address_of(l, symbol_of_string(l, text_of(text)));
}

static bool prints_signed(const Type *type) {
    return type->kind == TYPE_INTEGER && type->signedness != UNSIGNED && type->width > 1;
}

static const char *conversion_for(const Type *type) {
    return has_floats(type) ? "%g" : prints_signed(type) ? "%ld" : "%lu";
}

static LirValue printf_argument(Lowering *l, Val scalar) {
    if (has_floats(scalar.type)) return register_of(l, to_format(l, scalar, FLOAT_F64), EXTEND_NONE);
    return word_of(l, scalar, prints_signed(scalar.type) ? EXTEND_SIGN : EXTEND_ZERO);
}

// How many dimensions have a row that starts at this lane. Each takes two characters.
static LirValue bracket_length(Lowering *l, const Type *type, LirValue lane) {
    LirValue length = word(l, 0);
    for (int d = 0; d < type->rank; d++) {
        LirValue size = word_mul(l, dim_stride(l, type, d), dim_size(l, type, d));
        LirValue within = word_remainder(l, lane, size), starts = word_compare(l, LIR_EQ, within, word(l, 0));
        length = word_select(l, starts, word_plus(l, length, 2), length);
    }
    return length;
}

// One printf for each lane, with as much of the punctuation around it as its place calls for.
static void print_vector(Lowering *l, Val val) {
    if (!val.type->rank) val = retyped(l, val, flat_type(l, 1, false, val.type));
    Buffer opening = {l->arena}, closing = {l->arena};
    for (int d = 0; d < val.type->rank; d++) {
        put_string(&opening, "( ");
        put_string(&closing, " )");
    }
    const char *format = arena_printf(l->arena, "%%.*s%%.*s%s%%.*s", conversion_for(val.type->element)).at;
    const char *parts[] = {format, ", ", buffer_text(&opening).at, buffer_text(&closing).at};
    LirValue texts[COUNT_OF(parts)];
    for (int i = 0; i < COUNT_OF(parts); i++) texts[i] = text_address(l, parts[i]);
    Walk walk = {val.type};
    Staged staged = stage(l, &walk, val);
    while (next_lane(l, &walk)) {
        LirValue zero = word(l, 0), is_later = word_compare(l, LIR_NE, walk.lane, zero);
        LirValue comma = word_select(l, is_later, word(l, 2), zero);
        LirValue opens = bracket_length(l, val.type, walk.lane);
        LirValue closes = bracket_length(l, val.type, word_plus(l, walk.lane, 1));
        LirValue number = printf_argument(l, staged_lane(l, staged, walk.lane));
        call_libc(l, "printf", LIR_VOID,
                  LIR_VALUES(texts[0], comma, texts[1], opens, texts[2], number, closes, texts[3]));
    }
}

static void print_string(Lowering *l, const char *text) {
    if (*text) call_libc(l, "printf", LIR_VOID, LIR_VALUES(text_address(l, "%s"), text_address(l, text)));
}

static void print(Lowering *l) {
    static const char punctuation[][3] = {[PUNCTUATION_NEWLINE] = "\n",
                                          [PUNCTUATION_COMMA] = ", ",
                                          [PUNCTUATION_OPEN] = "( ",
                                          [PUNCTUATION_CLOSE] = " )"};
    if (!l->target->has_libc) lower_fail(l, "cannot be compiled: %s cannot print", l->target->name);
    Val val = named_operand(l, "source");
    if (val.type && is_vector(val.type))
        print_vector(l, val);
    else if (val.type)
        call_libc(l, "printf", LIR_VOID,
                  LIR_VALUES(text_address(l, conversion_for(val.type)), printf_argument(l, val)));
    const Attr *string = op_attr(l->op, "stringLiteral");
    print_string(l, string ? string->text.at : punctuation[op_int(l->op, "punctuation")]);
}

// On a CPU, what was printed before is flushed, and the message goes to standard error.
static void check_assertion(Lowering *l) {
    Label holds = {0}, fails = {0};
    branch(l, condition_of(l, operand(l, 0)), &holds, (Vals){0}, &fails, (Vals){0});
    enter(l, &fails);
    if (l->target->has_libc) {
        call_libc(l, "fflush", LIR_VOID, LIR_VALUES(word(l, 0)));
        call_libc(l, "dprintf", LIR_VOID,
                  LIR_VALUES(word(l, 2), text_address(l, "%s\n"), text_address(l, op_attr(l->op, "msg")->text.at)));
        call_libc(l, "abort", LIR_VOID, (LirValues){0});
    }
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
