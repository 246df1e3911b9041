// The affine dialect's maps, loops, conditionals and accesses. Its ops on several dimensions are in affine_nest.c.
#include <inttypes.h>

#include "dialect/affine_roles.h"
#include "dialect/dialects.h"
#include "dialect/folding.h"
#include "dialect/memory.h"
#include "dialect/structured.h"

static const AffineMap *map_of(const Op *op, const char *name) { return op_attr(op, name)->map; }

// (%i, %j)[%n]
static void parse_inputs(Parser *p, const char *slot, const AffineMap *map) {
    const Type *index = index_type(parser_context(p));
    Loc loc = parser_loc(p);
    expect(p, "(");
    for (bool more = !next_is(p, ")"); more; more = accept(p, ",")) add_operand(p, slot, parse_operand(p), index);
    expect(p, ")");
    int dim_count = slot_count(p, slot);
    if (accept(p, "[")) {
        for (bool more = !next_is(p, "]"); more; more = accept(p, ",")) add_operand(p, slot, parse_operand(p), index);
        expect(p, "]");
    }
    int symbol_count = slot_count(p, slot) - dim_count;
    if (dim_count != map->dim_count || symbol_count != map->symbol_count)
        parse_error(p, loc, "expected %d dimensions and %d symbols, found %d and %d", map->dim_count, map->symbol_count,
                    dim_count, symbol_count);
}

static void print_inputs(Printer *p, const AffineMap *map, Uses inputs) {
    print_string(p, "(");
    print_values(p, (Uses){inputs.at, map->dim_count});
    print_string(p, map->symbol_count ? ")[" : ")");
    if (!map->symbol_count) return;
    print_values(p, (Uses){inputs.at + map->dim_count, map->symbol_count});
    print_string(p, "]");
}

static const AffineMap *parsed_map(Parser *p, const char *name, AttrKind kind) {
    const Attr *attr = slot_attr(p, name);
    if (attr->kind != kind)
        parse_error(p, parser_op_loc(p), "expected an affine %s, found %s", kind == ATTR_AFFINE_MAP ? "map" : "set",
                    attr_text(parser_context(p), attr));
    return attr->map;
}

// affine.apply, affine.min and affine.max

static void parse_apply(Parser *p) {
    parse_inputs(p, "operands", parsed_map(p, "map", ATTR_AFFINE_MAP));
    parse_format(p, "{attrs}");
}

static void print_apply(Printer *p, const Op *op) {
    print_inputs(p, map_of(op, "map"), op_all_operands(op));
    print_attrs(p, op, "map");
}

// The first symbol of an affine.apply that is a dimension in truth, or -1.
static int find_false_symbol(const Op *op) {
    int dim_count = map_of(op, "map")->dim_count;
    for (int i = dim_count; i < op->operand_count; i++)
        if (operand_role(&op->operands[i]) == DIMENSION && !is_in_unknown_op(op)) return i - dim_count;
    return -1;
}

static bool verify_apply(Context *ctx, const Op *op) {
    const AffineMap *map = map_of(op, "map");
    if (!check_input_count(ctx, op, map, op_all_operands(op))) return false;
    int symbol = find_false_symbol(op);
    if (symbol >= 0) return op_error(ctx, op, "expects symbol %d not to depend on an affine.for", symbol);
    return check_count(ctx, op, "results of its map", map->results.count, 1);
}

static bool verify_extremum(Context *ctx, const Op *op) {
    const AffineMap *map = map_of(op, "map");
    if (!map->results.count) return op_error(ctx, op, "expects a map with at least one result");
    return check_input_count(ctx, op, map, op_all_operands(op));
}

// The map with a constant for each result that depends only on constant operands.
static const AffineMap *with_constants(Context *ctx, const Op *op, const AffineMap *map) {
    ArenaMark mark = arena_mark(&ctx->scratch);
    int64_t *inputs = NEW_ARRAY(&ctx->scratch, int64_t, op->operand_count);
    for (int i = 0; i < op->operand_count; i++) {
        uint64_t bits;
        inputs[i] = value_is_splat(op_operand(op, i), &bits) ? (int64_t)bits : DYNAMIC;
    }
    const AffineExpr **results = COPY_ARRAY(&ctx->scratch, const AffineExpr *, map->results.at, map->results.count);
    for (int i = 0; i < map->results.count; i++) {
        int64_t value;
        if (affine_evaluate(results[i], map->dim_count, inputs, &value))
            results[i] = affine_leaf(ctx, AFFINE_EXPR_CONSTANT, value);
    }
    map = affine_map(ctx, map->dim_count, map->symbol_count, (AffineExprs){results, map->results.count});
    arena_release(&ctx->scratch, mark);
    return map;
}

// Folding may show that a symbol is an induction variable. The least of one result is the same, and takes any operand.
static Value *as_minimum(Context *ctx, Op *op) {
    Value **operands = NEW_ARRAY(&ctx->arena, Value *, op->operand_count);
    for (int i = 0; i < op->operand_count; i++) operands[i] = op_operand(op, i);
    OpSpec minimum = {AFFINE_MIN, .operands = {operands, op->operand_count}, .results = TYPES(index_type(ctx)),
                      .attrs = NAMED({"map", op_attr(op, "map")})};
    return insert_before(ctx, op, minimum);
}

static Fold fold_apply(Context *ctx, Op *op) {
    const AffineMap *map = with_constants(ctx, op, map_of(op, "map"));
    const AffineExpr *best = map->results.at[0];
    if (op->kind == AFFINE_APPLY && best->kind >= AFFINE_EXPR_DIM)
        return fold_to_value(op_operand(op, (int)best->value + (best->kind == AFFINE_EXPR_DIM ? 0 : map->dim_count)));
    if (op->kind == AFFINE_APPLY && find_false_symbol(op) >= 0) return fold_to_value(as_minimum(ctx, op));
    for (int i = 0; i < map->results.count; i++) {
        const AffineExpr *result = map->results.at[i];
        if (result->kind != AFFINE_EXPR_CONSTANT) {
            if (map == map_of(op, "map")) return NO_FOLD;
            op_set_attr(ctx, op, "map", map_attr(ctx, map));
            return FOLDED_IN_PLACE;
        }
        if ((result->value < best->value) == (op->kind == AFFINE_MIN)) best = result;
    }
    return fold_to_constant(constant_attr(ctx, index_type(ctx), (uint64_t)best->value));
}

// affine.for and affine.if

typedef struct {
    const char *operands, *map, *keyword;
} Bound;
static const Bound lower = {"lower", "lowerBoundMap", "max"}, upper = {"upper", "upperBoundMap", "min"};

// 4, %n, #map(%i)[%n], or that after `min` or `max` if the map has several results.
static void parse_bound(Parser *p, Bound bound) {
    Context *ctx = parser_context(p);
    bool has_keyword = accept(p, bound.keyword), is_value = next_is(p, "%");
    Loc loc = parser_loc(p);
    if (is_value || next_is(p, "0") || next_is(p, "-")) {
        if (is_value) add_operand(p, bound.operands, parse_operand(p), index_type(ctx));
        const AffineExpr *expr =
            is_value ? affine_leaf(ctx, AFFINE_EXPR_SYMBOL, 0) : affine_leaf(ctx, AFFINE_EXPR_CONSTANT, parse_int(p));
        set_attr(p, bound.map, map_attr(ctx, affine_map(ctx, 0, is_value, (AffineExprs){&expr, 1})));
        return;
    }
    set_attr(p, bound.map, parse_attr(p));
    const AffineMap *map = parsed_map(p, bound.map, ATTR_AFFINE_MAP);
    parse_inputs(p, bound.operands, map);
    if (map->results.count > 1 && !has_keyword)
        parse_error(p, loc, "expected '%s' before a bound with several results", bound.keyword);
}

static void print_bound(Printer *p, const Op *op, Bound bound) {
    const AffineMap *map = map_of(op, bound.map);
    Uses inputs = op_group(op, bound.operands);
    const AffineExpr *first = map->results.at[0];
    if (map->results.count > 1) {
        print_string(p, bound.keyword);
        print_string(p, " ");
    } else if (!inputs.count && first->kind == AFFINE_EXPR_CONSTANT) {
        print_int(p, first->value);
        return;
    } else if (inputs.count == 1 && first->kind == AFFINE_EXPR_SYMBOL) {
        print_values(p, inputs);
        return;
    }
    print_attr(p, op_attr(op, bound.map));
    print_inputs(p, map, inputs);
}

static void parse_for(Parser *p) {
    Context *ctx = parser_context(p);
    Operand counter = parse_operand(p);
    expect(p, "=");
    parse_bound(p, lower);
    expect(p, "to");
    parse_bound(p, upper);
    set_attr(p, "step", constant_attr(ctx, index_type(ctx), accept(p, "step") ? (uint64_t)parse_int(p) : 1));
    ArgumentList arguments = parse_iter_args(p, counter);
    parse_region(p, (Arguments){arguments.at, arguments.count});
    parse_format(p, "{attrs}");
}

static void print_for(Printer *p, const Op *op) {
    print_string(p, " ");
    print_value(p, op_body(op, 0)->arguments.at[0]);
    print_string(p, " = ");
    print_bound(p, op, lower);
    print_string(p, " to ");
    print_bound(p, op, upper);
    if (op_int(op, "step") != 1) print_format(p, op, " step #step");
    print_iter_args(p, op);
    print_body(p, op, 0);
    print_attrs(p, op, "lowerBoundMap upperBoundMap step");
}

static bool check_bound(Context *ctx, const Op *op, Bound bound) {
    const AffineMap *map = map_of(op, bound.map);
    if (!map->results.count) return op_error(ctx, op, "expects its %s bound to have a result", bound.operands);
    return check_inputs(ctx, op, map, op_group(op, bound.operands));
}

static bool verify_for(Context *ctx, const Op *op) {
    int64_t step = op_int(op, "step");
    if (step < 1) return op_error(ctx, op, "expects a step that is positive, but found %" PRId64, step);
    return check_loop(ctx, op, index_type(ctx)) && check_bound(ctx, op, lower) && check_bound(ctx, op, upper);
}

static void parse_if(Parser *p) {
    parse_inputs(p, "operands", parsed_map(p, "condition", ATTR_INTEGER_SET));
    parse_branches(p);
}

static void print_if(Printer *p, const Op *op) {
    print_inputs(p, map_of(op, "condition"), op_all_operands(op));
    print_arrow_results(p, op);
    print_branches(p, op);
    print_attrs(p, op, "condition");
}

static bool verify_if(Context *ctx, const Op *op) {
    return check_inputs(ctx, op, map_of(op, "condition"), op_all_operands(op)) && check_branches(ctx, op);
}

static bool verify_yield(Context *ctx, const Op *op) {
    const Op *parent = op_parent(op);
    return !parent->kind || check_types(ctx, op, "its operands", types_of_uses(ctx, op_all_operands(op)),
                                        "the results of the op around it", types_of_results(ctx, parent));
}

// Accesses

static bool verify_access(Context *ctx, const Op *op) {
    const AffineMap *map = map_of(op, "map");
    return check_count(ctx, op, "subscripts", map->results.count, op_value(op, "base")->type->rank) &&
           check_inputs(ctx, op, map, op_group(op, "indices"));
}

static bool verify_vector_access(Context *ctx, const Op *op) {
    const Type *vector = (op->result_count ? op_result(op, 0) : op_operand(op, 0))->type;
    return verify_access(ctx, op) &&
           check_type(ctx, op, "the vector's elements", vector->element, op_value(op, "base")->type->element);
}

static bool verify_prefetch(Context *ctx, const Op *op) {
    return verify_access(ctx, op) && check_prefetch_hints(ctx, op);
}

#define APPLY_SLOTS "#map: map, %operands*: index -> %result: index"
#define ACCESS_SLOTS "%base: memref, %indices*: index, #map: map"

// clang-format off
const OpDef affine_ops[] = {
    {"affine.apply", AFFINE_APPLY, PURE, APPLY_SLOTS,
     "#map", .parse = parse_apply, .print = print_apply, .verify = verify_apply, .fold = fold_apply},
    {"affine.min", AFFINE_MIN, PURE, APPLY_SLOTS,
     "#map", .parse = parse_apply, .print = print_apply, .verify = verify_extremum, .fold = fold_apply},
    {"affine.max", AFFINE_MAX, PURE, APPLY_SLOTS,
     "#map", .parse = parse_apply, .print = print_apply, .verify = verify_extremum, .fold = fold_apply},

    {"affine.for", AFFINE_FOR, RECURSIVE_EFFECTS | SINGLE_BLOCK,
     "%lower*: index, %upper*: index, %inits*, #lowerBoundMap: map, #upperBoundMap: map, #step: index, $body -> %results*",
     .terminator = AFFINE_YIELD, .parse = parse_for, .print = print_for, .verify = verify_for},
    {"affine.if", AFFINE_IF, RECURSIVE_EFFECTS | SINGLE_BLOCK,
     "#condition: set, %operands*: index, $then, $else? -> %results*",
     "#condition", .terminator = AFFINE_YIELD, .parse = parse_if, .print = print_if, .verify = verify_if},
    {"affine.yield", AFFINE_YIELD, PURE | TERMINATOR,
     "%operands*",
     "{attrs} {%operands : type(operands)}", .parents = {AFFINE_FOR, AFFINE_IF, AFFINE_PARALLEL},
     .verify = verify_yield},

    {"affine.load", AFFINE_LOAD, READS,
     ACCESS_SLOTS " -> %result: element(base)",
     "%base[affine(indices, map)] {attrs} : type(base)", .verify = verify_access, .fold = fold_memref_casts},
    {"affine.store", AFFINE_STORE, WRITES,
     "%value: element(base), " ACCESS_SLOTS,
     "%value, %base[affine(indices, map)] {attrs} : type(base)", .verify = verify_access, .fold = fold_memref_casts},
    {"affine.vector_load", AFFINE_VECTOR_LOAD, READS,
     ACCESS_SLOTS " -> %result: vector<... x _ x any>",
     "%base[affine(indices, map)] {attrs} : type(base), type(result)", .verify = verify_vector_access},
    {"affine.vector_store", AFFINE_VECTOR_STORE, WRITES,
     "%value: vector<... x _ x any>, " ACCESS_SLOTS,
     "%value, %base[affine(indices, map)] {attrs} : type(base), type(value)", .verify = verify_vector_access},
    {"affine.prefetch", AFFINE_PREFETCH, WRITES,
     ACCESS_SLOTS ", " PREFETCH_SLOTS,
     "%base[affine(indices, map)],", .parse = parse_prefetch_hints, .print = print_prefetch_hints,
     .verify = verify_prefetch, .fold = fold_memref_casts},
    {0},
};
// clang-format on
