// llvm.inline_asm. Its constraints and its text are read here, by LLVM's rules, for both targets.
//
//   %r = llvm.inline_asm "uaba $0.4s, $2.4s, $3.4s", "=w,0,w,w" %sum, %a, %b
//
// The constraints are the result's, then one for each operand, then the clobbers. `$n` names the n-th of them.
#include "lir/assembly.h"

#include "lower/values/compute.h"
#include "text/spelling.h"

// What a number in the text stands for.
typedef struct {
    LirAsmPiece piece;
    const char *views;
} AsmName;

typedef struct {
    Lowering *l;
    LirAssembly *assembly;
    Array(AsmName) names;
    LirValue args[MAX_ASM_OPERANDS];
    int arg_count;
    bool touches_memory;
} AsmReader;

// Reading text

static bool accept(Text *text, const char *prefix) {
    if (!text_starts_with(*text, prefix)) return false;
    int length = (int)strlen(prefix);
    *text = (Text){text->at + length, text->count - length};
    return true;
}

// Takes what comes before the first of these characters, or all that is left.
static Text take_until(Text *text, const char *stops) {
    Text taken = {text->at, 0};
    while (taken.count < text->count && !strchr(stops, text->at[taken.count])) taken.count++;
    *text = (Text){text->at + taken.count, text->count - taken.count};
    return taken;
}

// -1 if there is none. One that is too large to name anything stays so.
static int take_number(Text *text) {
    int64_t number = -1;
    for (; text->count && *text->at >= '0' && *text->at <= '9'; text->at++, text->count--)
        number = min64(10 * max64(number, 0) + (*text->at - '0'), INT32_MAX);
    return (int)number;
}

// Values in registers

static int bits_of_type(const Type *type) { return width_of(type) * lane_count(type); }

static bool fits(Lowering *l, const LirAsmConstraint *constraint, const Type *type) {
    if (!type->scalable) {
        bool is_packed_as_in_llvm = !is_vector(type) || width_of(type) == container_of(width_of(type));
        return is_packed_as_in_llvm && bits_of_type(type) <= constraint->bits;
    }
    Layout layout = resting_layout(l, type);
    return layout.type.form == constraint->type.form && register_count(type, layout) == 1 && layout.per_register > 1;
}

static const LirAsmConstraint *find_constraint(Lowering *l, Text code, const Type *type) {
    const LirAsmSyntax *syntax = l->target->asm_syntax;
    Buffer codes = {l->arena};
    bool is_known = false;
    for (int i = 0; i < syntax->constraints.count; i++) {
        const LirAsmConstraint *constraint = &syntax->constraints.at[i];
        if (i == 0 || strcmp(constraint->code, constraint[-1].code) != 0) put_format(&codes, "%s, ", constraint->code);
        if (!text_is(code, constraint->code)) continue;
        if (fits(l, constraint, type)) return constraint;
        is_known = true;
    }
    if (is_known)
        lower_fail(l, "cannot put %s in one register of the constraint '%.*s'", type_text(l->ctx, type),
                   TEXT_ARG(code));
    lower_fail(l, "has the unknown constraint '%.*s'; %s has %sand for operands i, n and 0", TEXT_ARG(code),
               l->target->name, buffer_text(&codes).at);
}

// A scalar register takes the bits of any value as one integer.
static const Type *type_in_register(Lowering *l, const LirAsmConstraint *constraint, const Type *type) {
    return constraint->type.form == FORM_SCALAR ? integer_type(l->ctx, bits_of_type(type)) : type;
}

static Layout layout_in_register(Lowering *l, const LirAsmConstraint *constraint, const Type *type) {
    if (type->scalable) return resting_layout(l, type);
    if (constraint->type.form == FORM_SCALAR) return (Layout){constraint->type, 1};
    return (Layout){LIR_TYPE(FORM_VECTOR, lane_of(type)), constraint->bits / lane_bits(lane_of(type))};
}

static LirValue into_register(Lowering *l, const LirAsmConstraint *constraint, Val val) {
    Layout layout = layout_in_register(l, constraint, val.type);
    val = bitcast_val(l, val, type_in_register(l, constraint, val.type));
    LirValue value = *registers_of(l, val, layout, is_integer(val.type, 1) ? EXTEND_ZERO : EXTEND_NONE);
    return layout.type.form == FORM_PREDICATE ? cleaned_predicate(l, layout, value) : value;
}

static Val out_of_register(Lowering *l, const LirAsmConstraint *constraint, const Type *type, LirValue value) {
    Layout layout = layout_in_register(l, constraint, type);
    return bitcast_val(l, val_of_registers(l, type_in_register(l, constraint, type), layout, &value, EXTEND_NONE),
                       type);
}

// Constraints

static void add_name(AsmReader *r, LirAsmPiece piece, const char *views) {
    array_push(r->l->arena, &r->names, ((AsmName){piece, views}));
}

static void read_result(AsmReader *r, Text code) {
    LirAssembly *assembly = r->assembly;
    if (!accept(&code, "=")) lower_fail(r->l, "needs a constraint for its result first, such as '=r'");
    assembly->writes_early = accept(&code, "&");
    assembly->result = find_constraint(r->l, code, result_type(r->l));
    add_name(r, (LirAsmPiece){ASM_RESULT}, assembly->result->views);
}

static void read_constant(AsmReader *r, Text code, Val val) {
    Lowering *l = r->l;
    int64_t number;
    bool is_integer_scalar = val.type->kind == TYPE_INTEGER;
    if (!is_integer_scalar || !is_known(l, word_of(l, val, has_bools(val.type) ? EXTEND_ZERO : EXTEND_SIGN), &number))
        lower_fail(l, "needs a constant integer for the constraint '%.*s'", TEXT_ARG(code));
    add_name(r, (LirAsmPiece){ASM_TEXT, arena_printf(l->arena, "%lld", (long long)number)}, "");
}

// Gives its position among the instruction's operands.
static int add_register(AsmReader *r, const LirAsmConstraint *constraint, Val val) {
    if (r->arg_count == MAX_ASM_OPERANDS) lower_fail(r->l, "may read at most %d registers", MAX_ASM_OPERANDS);
    r->args[r->arg_count] = into_register(r->l, constraint, val);
    r->assembly->operands[r->arg_count] = constraint;
    return r->arg_count++;
}

static void read_tied_operand(AsmReader *r, Val val) {
    Lowering *l = r->l;
    LirAssembly *assembly = r->assembly;
    if (!assembly->result || assembly->is_tied) lower_fail(l, "has an operand '0' with no result to be tied to");
    if (!fits(l, assembly->result, val.type))
        lower_fail(l, "cannot put %s in the register of its result", type_text(l->ctx, val.type));
    assembly->is_tied = true;
    add_register(r, assembly->result, val);
}

static void read_operand(AsmReader *r, Text code, Val val) {
    r->touches_memory |= val.type->kind == TYPE_POINTER;
    if (text_is(code, "0")) {
        add_name(r, (LirAsmPiece){ASM_RESULT}, r->assembly->result->views);
    } else if (text_is(code, "i") || text_is(code, "n")) {
        read_constant(r, code, val);
    } else {
        const LirAsmConstraint *constraint = find_constraint(r->l, code, val.type);
        add_name(r, (LirAsmPiece){ASM_OPERAND, .operand = add_register(r, constraint, val)}, constraint->views);
    }
}

// The flags are always taken to be lost.
static void read_clobber(AsmReader *r, Text code) {
    Text rest = code;
    bool opens = accept(&rest, "~{");
    Text name = take_until(&rest, "}");
    if (!opens || !text_is(rest, "}"))
        lower_fail(r->l,
                   "has the constraint '%.*s' after those of its result and operands, where only clobbers such "
                   "as '~{memory}' may stand",
                   TEXT_ARG(code));

    const LirTarget *target = r->l->target;
    if (text_is(name, "memory")) {
        r->touches_memory = true;
    } else if (!text_is(name, "cc")) {
        bool is_added = target->asm_syntax->add_clobber && target->asm_syntax->add_clobber(r->assembly, name);
        if (!is_added) lower_fail(r->l, "cannot clobber '%.*s' on %s", TEXT_ARG(name), target->name);
    }
}

static void read_constraints(AsmReader *r, Text text) {
    Lowering *l = r->l;
    Array(Text) codes = {0};
    for (; text.count; accept(&text, ",")) array_push(l->arena, &codes, take_until(&text, ","));
    int first_operand = l->op->result_count;
    int first_clobber = first_operand + l->op->operand_count;
    if (codes.count < first_clobber)
        lower_fail(l, "needs a constraint for its result and for each operand: %d, not %d", first_clobber, codes.count);
    for (int i = first_operand; i < codes.count; i++)
        if (text_starts_with(codes.at[i], "=")) lower_fail(l, "has more constraints that start with '=' than results");

    // The tied operand must be the instruction's first.
    if (first_operand) read_result(r, codes.at[0]);
    for (int i = first_operand; i < first_clobber; i++)
        if (text_is(codes.at[i], "0")) read_tied_operand(r, operand(l, i - first_operand));
    for (int i = first_operand; i < first_clobber; i++) read_operand(r, codes.at[i], operand(l, i - first_operand));
    for (int i = first_clobber; i < codes.count; i++) read_clobber(r, codes.at[i]);
}

// The text

// What follows a `$`: `$`, `1`, `{1}`, `{1:w}` or `{:uid}`.
static LirAsmPiece read_mention(AsmReader *r, Text *text) {
    if (accept(text, "$")) return (LirAsmPiece){ASM_TEXT, text_of("$")};
    if (accept(text, "{:uid}")) return (LirAsmPiece){ASM_UNIQUE};
    bool has_braces = accept(text, "{");
    int number = take_number(text);
    Text view = has_braces && accept(text, ":") ? take_until(text, "}") : text_of("");
    if (number < 0 || (has_braces && !accept(text, "}")))
        lower_fail(r->l, "has a '$' in its text that starts none of $1, ${1}, ${1:w}, ${:uid} and $$");
    if (number >= r->names.count)
        lower_fail(r->l, "names $%d in its text, but its result and operands number only %d", number, r->names.count);

    AsmName name = r->names.at[number];
    if (view.count > 1 || (view.count && !strchr(name.views, *view.at)))
        lower_fail(r->l, "has the modifier '%.*s', which does not suit the constraint of $%d", TEXT_ARG(view), number);
    name.piece.view = *(view.count ? view.at : name.views);
    return name.piece;
}

static void read_text(AsmReader *r, Text text) {
    Arena *arena = r->l->arena;
    do {
        Text line = take_until(&text, "\n");
        while (accept(&line, " ") || accept(&line, "\t")) {
        }
        while (line.count) {
            LirAsmPiece piece = {ASM_TEXT, take_until(&line, "$")};
            array_push(arena, &r->assembly->pieces, piece);
            if (accept(&line, "$")) array_push(arena, &r->assembly->pieces, read_mention(r, &line));
        }
        array_push(arena, &r->assembly->pieces, (LirAsmPiece){ASM_END_OF_LINE});
    } while (accept(&text, "\n") && text.count);
}

static Text string_of(Lowering *l, const char *name) {
    Text text = op_attr(l->op, name)->text;
    if (text.count && memchr(text.at, 0, (size_t)text.count)) lower_fail(l, "has a zero byte in its %s", name);
    return text;
}

bool lower_assembly(Lowering *l, int kind) {
    if (kind != LLVM_INLINE_ASM) return false;
    if (op_attr(l->op, "asm_dialect") && op_int(l->op, "asm_dialect") == ASM_DIALECT_INTEL)
        lower_fail(l, "is in Intel's syntax, which %s does not have", l->target->name);

    AsmReader r = {l, NEW(l->arena, LirAssembly)};
    read_constraints(&r, string_of(l, "constraints"));
    read_text(&r, string_of(l, "asm_string"));

    const LirAsmConstraint *result = r.assembly->result;
    bool is_pure = result && !r.touches_memory && !op_attr(l->op, "has_side_effects");
    LirInst inst = {is_pure ? LIR_PURE_ASM : LIR_ASM, .count = r.arg_count, .args = r.args, .assembly = r.assembly};
    if (result) inst.type = layout_in_register(l, result, result_type(l)).type;
    LirValue value = emit(l, inst);
    return !result || set_result(l, out_of_register(l, result, result_type(l), value));
}
