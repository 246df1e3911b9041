// The llvm dialect's globals, its stack, and the casts between pointers and numbers.
#include "dialect/dialects.h"
#include "dialect/llvm.h"
#include "dialect/rules.h"

// llvm.mlir.global internal constant @name(dense<[1, 2]> : tensor<2xi8>) {attrs} : !llvm.array<2 x i8>
// A string needs no type. A region may take the place of the value.
static void parse_global(Parser *p) {
    Context *ctx = parser_context(p);
    parse_format(p, "{#linkage} {#visibility_} {thread_local #thread_local_} {#unnamed_addr} {constant #constant}");
    parse_format(p, "#sym_name(");
    const Attr *value = next_is(p, ")") ? NULL : parse_attr(p);
    set_attr(p, "value", value);
    parse_format(p, ") {comdat(#comdat)} {attrs}");
    if (!slot_attr(p, "unnamed_addr")) set_attr(p, "unnamed_addr", i64_attr(ctx, 0));
    if (value && value->kind == ATTR_STRING && !next_is(p, ":")) {
        set_attr(p, "global_type", type_attr(ctx, llvm_array_type(ctx, value->text.count, integer_type(ctx, 8))));
        return;
    }
    parse_format(p, ": #global_type {$initializer}");
}

static void print_global(Printer *p, const Op *op) {
    const Attr *value = op_attr(op, "value");
    print_format(p, op, " #linkage {#visibility_} {thread_local #thread_local_} {#unnamed_addr} {constant #constant}");
    print_format(p, op, " #sym_name(");
    if (value) print_attr(p, value);
    print_format(p, op, ") {comdat(#comdat)} {attrs value global_type +addr_space}");
    if (!value || value->kind != ATTR_STRING) print_format(p, op, " : #global_type {$initializer}");
}

static bool verify_global(Context *ctx, const Op *op) {
    const Type *type = op_attr(op, "global_type")->type;
    const Attr *value = op_attr(op, "value");
    if (!is_llvm_type(type) || text_is(type->spelling, "!llvm.void"))
        return op_error(ctx, op, "expects a type that LLVM can store, but found %s", type_text(ctx, type));
    if (value && op_body(op, 0)) return op_error(ctx, op, "cannot have both a value and a region that gives one");
    if (op_int(op, "linkage") == LINKAGE_APPENDING && !is_llvm_array(type))
        return op_error(ctx, op, "has appending linkage, so it must be an array");
    if (value && value->kind == ATTR_STRING &&
        !check_type(ctx, op, "its string", type, llvm_array_type(ctx, value->text.count, integer_type(ctx, 8))))
        return false;
    return check_range(ctx, op, "an address space", op_int(op, "addr_space"), 0, INT32_MAX) && check_alignment(ctx, op);
}

static bool verify_initializer(Context *ctx, const Op *op) {
    const Block *body = op_body(op, 0);
    if (!body) return true;
    if (body->last->kind != LLVM_RETURN) return op_error(ctx, op, "expects its region to end in llvm.return");
    for_each_op (nested, body)
        if (nested->kind && !op_has(nested, PURE))
            return op_error(ctx, nested, "has an effect, so it cannot give a global's value");
    return check_types(ctx, op, "what its region returns", types_of_uses(ctx, op_all_operands(body->last)), "its type",
                       TYPES(op_attr(op, "global_type")->type));
}

static bool verify_addressof(Context *ctx, const Op *op, Symbols *symbols) {
    const Attr *name = op_attr(op, "global_name");
    const Op *target = symbol_lookup(symbols, op, name);
    if (target && (!target->kind || target->kind == LLVM_FUNC)) return true;
    if (!target || target->kind != LLVM_GLOBAL)
        return op_error(ctx, op, "refers to %s, which is no llvm.mlir.global or llvm.func", attr_text(ctx, name));
    if (op_result(op, 0)->type->address_space == op_int(target, "addr_space")) return true;
    return op_error(ctx, op, "expects a pointer into the address space of %s", attr_text(ctx, name));
}

// An alignment of 0 is none.
static void parse_alloca(Parser *p) {
    const Attr *alignment = slot_attr(p, "alignment");
    if (alignment && alignment->kind == ATTR_INTEGER && !alignment->bits) set_attr(p, "alignment", NULL);
}

static bool verify_alloca(Context *ctx, const Op *op) {
    const Type *element = op_attr(op, "elem_type")->type;
    return is_llvm_type(element) ||
           op_error(ctx, op, "expects an element type that LLVM has, but found %s", type_text(ctx, element));
}

// dereferenceable<bytes = 4>
void parse_dereferenceable(Parser *p) {
    if (!accept(p, "dereferenceable")) return;
    Text text = parse_angled_text(p);
    text = arena_printf(parser_arena(p), "#llvm.dereferenceable%.*s", TEXT_ARG(text));
    set_attr(p, "dereferenceable", intern_attr(parser_context(p), &(Attr){ATTR_OPAQUE, .text = text}));
}

void print_dereferenceable(Printer *p, const Op *op) {
    const Attr *promise = op_attr(op, "dereferenceable");
    if (!promise || !text_starts_with(promise->text, "#llvm.dereferenceable<")) return;
    print_string(p, " ");
    print_string(p, promise->text.at + strlen("#llvm."));
}

static void parse_inttoptr(Parser *p) {
    parse_dereferenceable(p);
    parse_format(p, "{attrs} : type(source) to type(result)");
}

static void print_inttoptr(Printer *p, const Op *op) {
    print_dereferenceable(p, op);
    print_format(p, op, " {attrs dereferenceable} : type(source) to type(result)");
}

// clang-format off
const OpDef llvm_global_ops[] = {
    {"llvm.mlir.global", LLVM_GLOBAL, ISOLATED | SYMBOL | SINGLE_BLOCK,
     "#sym_name: name, #global_type: type, #value?: any, #constant?: unit, #linkage: llvm.linkage = external,"
     " #visibility_: llvm.visibility = default, #unnamed_addr?: llvm.unnamed_addr = named, #addr_space: i32 = 0,"
     " #alignment?: i64, #section?: string, #thread_local_?: unit, #dso_local?: unit, #externally_initialized?: unit,"
     " #comdat?: any, #dbg_exprs?: any, #target_specific_attrs?: any, $initializer?",
     .parse = parse_global, .print = print_global, .verify = verify_global, .verify_regions = verify_initializer},
    {"llvm.mlir.addressof", LLVM_ADDRESSOF, PURE,
     "#global_name: symbol -> %result: ptr",
     "#global_name {attrs} : type(result)", .verify_symbols = verify_addressof},
    {"llvm.alloca", LLVM_ALLOCA, ALLOCATES,
     "%count: int, #elem_type: type, #alignment?: i64, #inalloca?: unit -> %result: ptr",
     "{inalloca #inalloca} %count x #elem_type {attrs} : signature(operands, results)",
     .parse = parse_alloca, .verify = verify_alloca},
    {"llvm.inttoptr", LLVM_INTTOPTR, PURE,
     "%source: int|vector<_ x int>, #dereferenceable?: any -> %result: ptr|vector<_ x ptr>",
     "%source", .parse = parse_inttoptr, .print = print_inttoptr, .verify = check_llvm_cast},
    {"llvm.ptrtoint", LLVM_PTRTOINT, PURE,
     "%source: ptr|vector<_ x ptr> -> %result: int|vector<_ x int>",
     "%source {attrs} : type(source) to type(result)", .verify = check_llvm_cast},
    {0},
};
// clang-format on
