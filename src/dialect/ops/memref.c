// The memref dialect: allocations, globals, accesses and questions. Its views are in memref_view.c.
#include "dialect/dialects.h"
#include "dialect/enums.h"
#include "dialect/function.h"
#include "dialect/memory.h"
#include "dialect/structured.h"
#include "dialect/vector.h"

static int layout_symbol_count(const Attr *layout) {
    if (!layout) return 0;
    if (layout->kind == ATTR_STRIDED) return count_dynamic(layout->ints) + ((int64_t)layout->bits == DYNAMIC);
    return layout->map ? layout->map->symbol_count : 0;
}

bool check_new_buffer(Context *ctx, const Op *op) {
    const Type *type = op_result(op, 0)->type;
    return check_count(ctx, op, "dynamic sizes", op_group(op, "dynamic_sizes").count,
                       count_dynamic(type_shape(type))) &&
           check_count(ctx, op, "symbols for its layout", op_group(op, "symbols").count,
                       layout_symbol_count(type->layout));
}

static bool verify_alloc(Context *ctx, const Op *op) { return check_alignment(ctx, op) && check_new_buffer(ctx, op); }

static bool verify_alloca(Context *ctx, const Op *op) {
    for (const Op *owner = op_parent(op); owner; owner = op_parent(owner))
        if (!owner->kind || is_allocation_scope(owner)) return verify_alloc(ctx, op);
    return op_error(ctx, op, "must stand in a function or a loop, whose end frees its memory");
}

static void parse_scope(Parser *p) {
    if (accept(p, "->")) set_types(p, "results", parse_result_types(p));
    parse_format(p, "$body {attrs}");
}

static void print_scope(Printer *p, const Op *op) {
    print_format(p, op, "` ` {-> (type(results))}");
    print_body(p, op, 0);
    print_attrs(p, op, "");
}

static bool verify_scope_return(Context *ctx, const Op *op) {
    const Op *scope = op_parent(op);
    return !scope->kind || check_types(ctx, op, "its operands", types_of_uses(ctx, op_all_operands(op)),
                                       "the scope's results", types_of_results(ctx, scope));
}

static bool verify_access(Context *ctx, const Op *op) { return check_indices(ctx, op) && check_alignment(ctx, op); }

static bool verify_atomic(Context *ctx, const Op *op) {
    AtomicKind kind = (AtomicKind)op_int(op, "kind");
    const Type *type = op_result(op, 0)->type;
    if (!check_indices(ctx, op) ||
        !check_type(ctx, op, "the memref's element", op_value(op, "base")->type->element, type))
        return false;
    if (kind == ATOMIC_ASSIGN) return true;

    // Sums and products have one kind for integers, and another for floats.
    bool is_for_integers = kind == ATOMIC_ADDI || kind == ATOMIC_MULI;
    bool is_for_floats = kind == ATOMIC_ADDF || kind == ATOMIC_MULF;
    bool is_for_others = type->kind == TYPE_FLOAT ? is_for_integers : is_for_floats;
    if (kind_combines(atomic_combining_kind(kind), type) && !is_for_others) return true;
    return op_error(ctx, op, "expects a kind that combines %s", type_text(ctx, type));
}

bool check_copy(Context *ctx, const Op *op, const Type *source, const Type *dest) {
    if (source->element == dest->element && shapes_may_agree(source, dest)) return true;
    return op_error(ctx, op, "expects one shape and element type, but found %s and %s", type_text(ctx, source),
                    type_text(ctx, dest));
}

static bool verify_copy(Context *ctx, const Op *op) {
    return check_copy(ctx, op, op_operand(op, 0)->type, op_operand(op, 1)->type);
}

// Casts may hide sizes that differ. Such a copy must not run, but without its casts it would not even be valid.
static Fold fold_copy(Context *ctx, Op *op) {
    const Value *source = before_memref_cast(op_operand(op, 0)), *dest = before_memref_cast(op_operand(op, 1));
    return shapes_may_agree(source->type, dest->type) ? fold_memref_casts(ctx, op) : NO_FOLD;
}

static bool parse_either(Parser *p, const char *yes, const char *no, const char *what) {
    if (accept(p, yes)) return true;
    if (!accept(p, no)) expected(p, what);
    return false;
}

// read, locality<3>, data : memref<4xf32>
void parse_prefetch_hints(Parser *p) {
    Context *ctx = parser_context(p);
    set_attr(p, "isWrite", bool_attr(ctx, parse_either(p, "write", "read", "'read' or 'write'")));
    parse_format(p, ", locality<#localityHint>,");
    set_attr(p, "isDataCache", bool_attr(ctx, parse_either(p, "data", "instr", "'data' or 'instr'")));
    parse_format(p, "{attrs} : type(base)");
}

void print_prefetch_hints(Printer *p, const Op *op) {
    print_string(p, op_int(op, "isWrite") ? " write" : " read");
    print_format(p, op, ", locality<#localityHint>,");
    print_string(p, op_int(op, "isDataCache") ? " data" : " instr");
    print_attrs(p, op, "isWrite localityHint isDataCache map");
    print_format(p, op, " : type(base)");
}

bool check_prefetch_hints(Context *ctx, const Op *op) {
    return check_range(ctx, op, "a locality", op_int(op, "localityHint"), 0, 3);
}

static bool verify_prefetch(Context *ctx, const Op *op) {
    return check_indices(ctx, op) && check_prefetch_hints(ctx, op);
}

static bool verify_dim(Context *ctx, const Op *op) {
    return op_operand(op, 0)->type->rank || op_error(ctx, op, "expects a memref with at least one dimension");
}

static Fold fold_to_index(Context *ctx, int64_t value) {
    return fold_to_constant(constant_attr(ctx, index_type(ctx), (uint64_t)value));
}

static Fold fold_dim(Context *ctx, Op *op) {
    const Value *source = op_operand(op, 0);
    uint64_t dim;
    if (!value_is_splat(op_operand(op, 1), &dim) || dim >= (uint64_t)type_shape(source->type).count) return NO_FOLD;
    if (source->type->shape[dim] != DYNAMIC) return fold_to_index(ctx, source->type->shape[dim]);
    Value *size = memref_dynamic_size(source, (int)dim);
    return size ? fold_to_value(size) : fold_memref_casts(ctx, op);
}

static Fold fold_rank(Context *ctx, Op *op) {
    int rank = op_operand(op, 0)->type->rank;
    return rank == UNRANKED ? NO_FOLD : fold_to_index(ctx, rank);
}

static bool verify_metadata(Context *ctx, const Op *op) {
    const Type *source = op_operand(op, 0)->type;
    return check_strided(ctx, op, source) && check_count(ctx, op, "results", op->result_count, 2 + 2 * source->rank) &&
           check_type(ctx, op, "its first result", op_result(op, 0)->type,
                      memref_type(ctx, (Ints){0}, source->element, NULL, source->memory_space));
}

// %base_buffer, %offset, %sizes:2, %strides:2
static void name_metadata(Buffer *name, const Value *result) {
    int first_stride = result->op->result_count / 2 + 1;
    if (result->index < 2)
        put_string(name, result->index ? "offset" : "base_buffer");
    else if (result->index == 2 || result->index == first_stride)
        put_string(name, result->index == 2 ? "sizes" : "strides");
}

static Fold fold_assume_alignment(Context *ctx, Op *op) {
    (void)ctx;
    const Op *earlier = defined_by(op_operand(op, 0), MEMREF_ASSUME_ALIGNMENT);
    bool is_known = earlier && op_attr(earlier, "alignment") == op_attr(op, "alignment");
    return is_known ? fold_to_value(op_operand(op, 0)) : NO_FOLD;
}

static bool is_static_memref(const Type *type) {
    return type->kind == TYPE_MEMREF && type->rank != UNRANKED && !count_dynamic(type_shape(type));
}

// memref.global "private" constant @name : memref<2xf32> = dense<[1.0, 2.0]>
static void parse_global(Parser *p) {
    Context *ctx = parser_context(p);
    const Type *type = slot_attr(p, "type")->type;
    if (!is_static_memref(type))
        parse_error(p, parser_op_loc(p), "expected a memref with a static shape, found %s", type_text(ctx, type));
    if (accept(p, "=")) {
        if (type->element->kind == TYPE_MEMREF && !next_is(p, "uninitialized"))
            expected(p, "'uninitialized', as no constant holds memrefs");
        Type tensor = {TYPE_TENSOR, .element = type->element, .rank = type->rank, .shape = type->shape};
        set_attr(p, "initial_value",
                 accept(p, "uninitialized") ? unit_attr(ctx) : parse_elements(p, intern_type(ctx, &tensor)));
    }
    parse_format(p, "{attrs}");
}

static void print_global(Printer *p, const Op *op) {
    const Attr *value = op_attr(op, "initial_value");
    if (value) print_string(p, value->kind == ATTR_UNIT ? " = uninitialized" : " = ");
    if (value && value->kind != ATTR_UNIT) print_attr_without_type(p, value);
    print_attrs(p, op, "sym_name sym_visibility constant type initial_value");
}

static bool verify_global(Context *ctx, const Op *op) {
    const Type *type = op_attr(op, "type")->type;
    const Attr *value = op_attr(op, "initial_value");
    if (!is_static_memref(type))
        return op_error(ctx, op, "expects a memref with a static shape, but found %s", type_text(ctx, type));
    if (!value || value->kind == ATTR_UNIT) return check_alignment(ctx, op);
    // Sparse and resource constants are opaque too, but only a dialect's attribute starts with '#'.
    bool has_elements =
        value->kind == ATTR_DENSE || (value->kind == ATTR_OPAQUE && value->type && value->text.at[0] != '#');
    if (has_elements && value->type->element == type->element && ints_equal(type_shape(value->type), type_shape(type)))
        return check_alignment(ctx, op);
    return op_error(ctx, op, "expects an initial value with the elements of %s, but found %s", type_text(ctx, type),
                    attr_text(ctx, value));
}

static bool verify_get_global(Context *ctx, const Op *op, Symbols *symbols) {
    const Op *global = symbol_lookup(symbols, op, op_attr(op, "name"));
    if (!global || global->kind != MEMREF_GLOBAL)
        return op_error(ctx, op, "refers to %s, which is no memref.global", attr_text(ctx, op_attr(op, "name")));
    return check_result(ctx, op, op_attr(global, "type")->type);
}

#define ALLOC_SLOTS "%dynamic_sizes*: index, %symbols*: index, #alignment?: i64"
#define ACCESS_SLOTS "%base: memref, %indices*: index, #nontemporal?: bool = false, #alignment?: i64"

// clang-format off
const OpDef memref_ops[] = {
    {"memref.alloc", MEMREF_ALLOC, ALLOCATES | NAMED_RESULTS,
     ALLOC_SLOTS " -> %alloc: memref",
     "(%dynamic_sizes){[%symbols]} {attrs} : type(alloc)", .verify = verify_alloc},
    {"memref.alloca", MEMREF_ALLOCA, ALLOCATES | NAMED_RESULTS,
     ALLOC_SLOTS " -> %alloca: memref",
     "(%dynamic_sizes){[%symbols]} {attrs} : type(alloca)", .verify = verify_alloca},
    {"memref.alloca_scope", MEMREF_ALLOCA_SCOPE, RECURSIVE_EFFECTS | SINGLE_BLOCK,
     "$body -> %results*",
     .terminator = MEMREF_ALLOCA_SCOPE_RETURN, .parse = parse_scope, .print = print_scope, .verify = check_no_arguments},
    {"memref.alloca_scope.return", MEMREF_ALLOCA_SCOPE_RETURN, PURE | TERMINATOR,
     "%operands*",
     "{attrs} {%operands : type(operands)}", .parents = {MEMREF_ALLOCA_SCOPE}, .verify = verify_scope_return},
    {"memref.dealloc", MEMREF_DEALLOC, WRITES,
     "%base: memref|unranked",
     "%base {attrs} : type(base)", .fold = fold_memref_casts},
    {"memref.global", MEMREF_GLOBAL, SYMBOL,
     "#sym_name: name, #sym_visibility?: string, #type: type, #initial_value?: any, #constant?: unit, #alignment?: i64",
     "{#sym_visibility} {constant #constant} #sym_name : #type",
     .parse = parse_global, .print = print_global, .verify = verify_global},
    {"memref.get_global", MEMREF_GET_GLOBAL, PURE,
     "#name: symbol -> %result: memref",
     "#name : type(result) {attrs}", .verify_symbols = verify_get_global},

    {"memref.load", MEMREF_LOAD, READS,
     ACCESS_SLOTS " -> %result: element(base)",
     "%base[%indices] {attrs} : type(base)", .verify = verify_access, .fold = fold_memref_casts},
    {"memref.store", MEMREF_STORE, WRITES,
     "%value: element(base), " ACCESS_SLOTS,
     "%value, %base[%indices] {attrs} : type(base)", .verify = verify_access, .fold = fold_memref_casts},
    {"memref.atomic_rmw", MEMREF_ATOMIC_RMW, READS | WRITES,
     "#kind: arith.atomic_kind, %value: int|float, %base: memref, %indices*: index -> %result: type(value)",
     "#kind %value, %base[%indices] {attrs} : (type(value), type(base)) -> type(result)",
     .verify = verify_atomic, .fold = fold_memref_casts},
    {"memref.copy", MEMREF_COPY, READS | WRITES,
     "%source: memref|unranked, %dest: memref|unranked",
     "%source, %dest {attrs} : type(source) to type(dest)", .verify = verify_copy, .fold = fold_copy},
    {"memref.prefetch", MEMREF_PREFETCH, WRITES,
     "%base: memref, %indices*: index, " PREFETCH_SLOTS,
     "%base[%indices],", .parse = parse_prefetch_hints, .print = print_prefetch_hints,
     .verify = verify_prefetch, .fold = fold_memref_casts},

    {"memref.dim", MEMREF_DIM, PURE | NAMED_RESULTS,
     "%source: memref|unranked, %index: index -> %dim: index",
     "{attrs} %source, %index : type(source)", .verify = verify_dim, .fold = fold_dim},
    {"memref.rank", MEMREF_RANK, PURE,
     "%source: memref|unranked -> %result: index",
     "%source {attrs} : type(source)", .fold = fold_rank},
    // The numbers are the offset, the sizes and the strides.
    {"memref.extract_strided_metadata", MEMREF_EXTRACT_STRIDED_METADATA, PURE,
     "%source: memref -> %buffer: memref, %numbers*: index",
     "%source : type(source) -> type(buffer), type(numbers) {attrs}",
     .verify = verify_metadata, .name_result = name_metadata},
    {"memref.extract_aligned_pointer_as_index", MEMREF_EXTRACT_ALIGNED_POINTER_AS_INDEX, PURE | NAMED_RESULTS,
     "%source: memref|unranked -> %intptr: index",
     "%source : type(source) -> type(intptr) {attrs}"},
    {"memref.assume_alignment", MEMREF_ASSUME_ALIGNMENT, PURE | NAMED_RESULTS,
     "%source: memref, #alignment: i32 -> %assume_align: type(source)",
     "%source, #alignment {attrs} : type(source)", .verify = check_alignment, .fold = fold_assume_alignment},
    {0},
};
// clang-format on
