// The cf dialect: branches between blocks.
#include <inttypes.h>
#include <stdio.h>

#include "dialect/dialects.h"
#include "dialect/rules.h"

// cf.switch %flag : i32, [default: ^a(%x : f32), 7: ^b]
static void parse_switch(Parser *p) {
    Context *ctx = parser_context(p);
    Array(uint64_t) values = {0};
    Array(int64_t) operand_counts = {0};
    const Type *type = slot_type(p, "flag");
    if (type->kind != TYPE_INTEGER || !has_bits(type))
        parse_error(p, parser_op_loc(p), "expected an integer of 1 to 64 bits, found %s", type_text(ctx, type));
    parse_format(p, "[default: ^default");
    while (accept(p, ",")) {
        uint64_t value = zero_extend(parse_number_attr(p, integer_type(ctx, 64))->bits, type->width);
        int before = slot_count(p, "cases");
        parse_format(p, ": ^cases");
        array_push(parser_arena(p), &values, value);
        array_push(parser_arena(p), &operand_counts, slot_count(p, "cases") - before);
    }
    if (values.count)
        set_attr(p, "case_values", dense_attr(ctx, vector_type(ctx, INTS(values.count), 0, type), values.at));
    set_attr(p, "case_operand_segments", i32_array_attr(ctx, (Ints){operand_counts.at, operand_counts.count}));
    parse_format(p, "] {attrs}");
}

static void print_switch(Printer *p, const Op *op) {
    print_string(p, " [");
    for (int i = 0; i < op->successor_count; i++) {
        if (i) print_string(p, ",");
        print_newline(p);
        print_string(p, "  ");
        char label[24] = "default: ";
        if (i) snprintf(label, sizeof label, "%" PRIu64 ": ", attr_lane(op_attr(op, "case_values"), i - 1));
        print_string(p, label);
        print_successor(p, op_successors(op)[i], op_successor_operands(op, i));
    }
    if (op->successor_count > 1) print_newline(p);
    print_string(p, "]");
    print_attrs(p, op, "case_values case_operand_segments");
}

static bool verify_switch(Context *ctx, const Op *op) {
    const Attr *values = op_attr(op, "case_values");
    if (values && values->kind != ATTR_DENSE)
        return op_error(ctx, op, "expects dense case values, but found %s", attr_text(ctx, values));
    if (values && !check_type(ctx, op, "its case values", values->type->element, op_operand(op, 0)->type)) return false;
    return check_count(ctx, op, "case values", values ? values->type->lanes : 0, op->successor_count - 1);
}

// clang-format off
const OpDef cf_ops[] = {
    {"cf.br", CF_BR, PURE | TERMINATOR, "^dest", "^dest {attrs}"},
    {"cf.cond_br", CF_COND_BR, PURE | TERMINATOR,
     "%condition: i1, ^true, ^false, #branch_weights?: i32-array",
     "%condition {weights(#branch_weights)}, ^true, ^false {attrs}", .verify = check_branch_weights},
    // Successor 0 is the default, and successor i + 1 belongs to lane i of `case_values`.
    {"cf.switch", CF_SWITCH, PURE | TERMINATOR,
     "%flag: anyint, ^default, ^cases*: case_operand_segments, #case_values?: any, #case_operand_segments: i32-array",
     "%flag : type(flag),", .parse = parse_switch, .print = print_switch, .verify = verify_switch},
    {"cf.assert", CF_ASSERT, WRITES, "%condition: i1, #msg: string", "%condition, #msg {attrs}"},
    {0},
};
// clang-format on
