// Output goes to a buffer, or is kept as a list of scalars and texts for the check of rewrites to compare.
#include "interp/print.h"

#include "dialect/enums.h"
#include "interp/window.h"

void put_scalar(Buffer *out, const Type *type, LaneValue lane, bool all_digits) {
    if (lane.doubts & UNUSABLE) {
        put_string(out, "poison");
    } else if (type->kind == TYPE_FLOAT) {
        int digits = type->format == FLOAT_F64 ? 17 : 9;
        put_format(out, "%.*g", all_digits ? digits : 6, float_to_double(type->format, lane.bits));
    } else if (type->kind == TYPE_INTEGER && type->signedness != UNSIGNED && type->width > 1) {
        put_int(out, sign_extend(lane.bits, type->width));
    } else {
        put_uint(out, lane.bits);
    }
}

static void print(Machine *m, Printed printed) {
    spend(m, 16);
    if (!m->out)
        array_push(&m->ctx->scratch, &m->printed, printed);
    else if (printed.type)
        put_scalar(m->out, printed.type, printed.lane, false);
    else
        put_text(m->out, printed.text);
}

void output_text(Machine *m, const char *text) { print(m, (Printed){.text = text_of(text)}); }

static const LaneValue *print_lanes(Machine *m, const Type *element, const Shape *shape, int dim,
                                    const LaneValue *lanes) {
    if (dim == shape->rank) {
        print(m, (Printed){element, *lanes});
        return lanes + 1;
    }
    for (int64_t i = 0; i < shape->sizes[dim]; i++) {
        output_text(m, i ? ", " : "( ");
        lanes = print_lanes(m, element, shape, dim + 1, lanes);
    }
    output_text(m, " )");
    return lanes;
}

void output_value(Machine *m, const Type *type, const LaneValue *lanes) {
    if (!scalar_of(type)->width) refuse(m, "cannot print a value that is no number or vector");
    Shape shape = is_vector(type) && !type->rank ? (Shape){1, {1}} : shape_of(m, type);
    print_lanes(m, scalar_of(type), &shape, 0, lanes);
}

static void run_print(Machine *m, const Op *op) {
    static const char *const punctuation[] = {
        [PUNCTUATION_NONE] = "",   [PUNCTUATION_NEWLINE] = "\n", [PUNCTUATION_COMMA] = ", ",
        [PUNCTUATION_OPEN] = "( ", [PUNCTUATION_CLOSE] = " )",
    };
    const Attr *string = op_attr(op, "stringLiteral");
    if (op->operand_count) output_value(m, operand_type(op, 0), operand_lanes(m, op, 0));
    output_text(m, string ? string->text.at : punctuation[op_int(op, "punctuation")]);
}

Meaning *print_meaning(OpKind kind) { return kind == VECTOR_PRINT ? run_print : NULL; }

const char *ints_text(Machine *m, Ints ints) {
    Buffer text = {&m->ctx->scratch};
    put_char(&text, '[');
    for (int i = 0; i < ints.count; i++) put_format(&text, "%s%lld", i ? ", " : "", (long long)ints.at[i]);
    put_char(&text, ']');
    return buffer_text(&text).at;
}

const char *view_text(Machine *m, const View *view) {
    int rank = (int)view->rank;
    int64_t sizes[MAX_RANK], strides[MAX_RANK];
    for (int d = 0; d < rank; d++) {
        sizes[d] = view->dims[d].size;
        strides[d] = view->dims[d].stride;
    }
    Text text = arena_printf(&m->ctx->scratch, "offset = %lld sizes = %s strides = %s", (long long)view->offset,
                             ints_text(m, (Ints){sizes, rank}), ints_text(m, (Ints){strides, rank}));
    return text.at;
}
