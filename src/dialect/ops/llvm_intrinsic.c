// The llvm dialect's promises, saturating sums and inline assembly.
#include "dialect/dialects.h"
#include "dialect/llvm.h"
#include "dialect/rules.h"

const EnumDef llvm_asm_dialect = {"llvm.asm_dialect", ENUM_I64, "att intel"};

// One bundle: "align"(%pointer, %bytes : !llvm.ptr, i64). Gives the number of its operands.
static int parse_bundle_operands(Parser *p) {
    Array(Operand) operands = {0};
    expect(p, "(");
    for (bool more = !next_is(p, ")"); more; more = accept(p, ","))
        array_push(parser_arena(p), &operands, parse_operand(p));
    for (int i = 0; i < operands.count; i++) {
        expect(p, i ? "," : ":");
        add_operand(p, "bundles", operands.at[i], parse_type(p));
    }
    expect(p, ")");
    return operands.count;
}

static void parse_assume(Parser *p) {
    Context *ctx = parser_context(p);
    Array(const Attr *) tags = {0};
    Array(int64_t) sizes = {0};
    if (accept(p, "[")) {
        for (bool more = !next_is(p, "]"); more; more = accept(p, ",")) {
            array_push(parser_arena(p), &tags, parse_attr(p));
            array_push(parser_arena(p), &sizes, parse_bundle_operands(p));
        }
        expect(p, "]");
    }
    set_attr(p, "op_bundle_sizes", i32_array_attr(ctx, (Ints){sizes.at, sizes.count}));
    if (tags.count) set_attr(p, "op_bundle_tags", array_attr(ctx, (Attrs){tags.at, tags.count}));
    parse_format(p, ": type(condition) {attrs}");
}

static void print_assume(Printer *p, const Op *op) {
    Ints sizes = op_ints(op, "op_bundle_sizes");
    Uses bundle = op_group(op, "bundles");
    for (int i = 0; i < sizes.count; i++, bundle.at += bundle.count) {
        bundle.count = (int)sizes.at[i];
        print_string(p, i ? ", " : " [");
        print_attr(p, op_attr(op, "op_bundle_tags")->elements.at[i]);
        print_string(p, "(");
        print_values(p, bundle);
        if (bundle.count) print_string(p, " : ");
        print_value_types(p, bundle);
        print_string(p, ")");
    }
    if (sizes.count) print_string(p, "]");
    print_format(p, op, " : type(condition) {attrs op_bundle_sizes op_bundle_tags}");
}

static bool verify_assume(Context *ctx, const Op *op) {
    const Attr *sizes = op_attr(op, "op_bundle_sizes"), *tags = op_attr(op, "op_bundle_tags");
    for (int i = 0; i < sizes->ints.count; i++)
        if (!check_range(ctx, op, "the size of a bundle", sizes->ints.at[i], 0, op->operand_count)) return false;
    return check_count(ctx, op, "tags of bundles", tags ? tags->elements.count : 0, sizes->ints.count) &&
           check_count(ctx, op, "operands in bundles", op->operand_count - 1, attr_sum(sizes, sizes->ints.count)) &&
           check_llvm_types(ctx, op);
}

#define SATURATING                                                      \
    "%lhs: int|vector<_ x int>, %rhs: type(lhs) -> %result: type(lhs)", \
        "(%lhs, %rhs) {attrs} : signature(operands, results)"

// clang-format off
const OpDef llvm_intrinsic_ops[] = {
    {"llvm.intr.assume", LLVM_ASSUME, 0,
     "%condition: i1, %bundles*, #op_bundle_sizes: i32-array, #op_bundle_tags?: [string]",
     "%condition", .parse = parse_assume, .print = print_assume, .verify = verify_assume},
    {"llvm.intr.sadd.sat", LLVM_SADD_SAT, PURE, SATURATING},
    {"llvm.intr.uadd.sat", LLVM_UADD_SAT, PURE, SATURATING},
    {"llvm.intr.ssub.sat", LLVM_SSUB_SAT, PURE, SATURATING},
    {"llvm.intr.usub.sat", LLVM_USUB_SAT, PURE, SATURATING},
    {"llvm.inline_asm", LLVM_INLINE_ASM, 0,
     "%operands*, #asm_string: string, #constraints: string, #has_side_effects?: unit, #is_align_stack?: unit,"
     " #tail_call_kind: llvm.tailcallkind = none, #asm_dialect?: llvm.asm_dialect, #operand_attrs?: array -> %result?",
     "{has_side_effects #has_side_effects} {is_align_stack #is_align_stack} {tail_call_kind = <#tail_call_kind>}"
     " {asm_dialect = #asm_dialect} {operand_attrs = #operand_attrs} {attrs} #asm_string, #constraints %operands"
     " : signature(operands, results)", .verify = check_llvm_types},
    {0},
};
// clang-format on
