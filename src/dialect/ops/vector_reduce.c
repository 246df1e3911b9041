// Products and reductions.
#include "dialect/rules.h"
#include "dialect/vector.h"

static bool check_combining_kind(Context *ctx, const Op *op, const Type *element) {
    if (kind_combines((CombiningKind)op_int(op, "kind"), element)) return true;
    return op_error(ctx, op, "expects a kind that combines %s, but found %s", type_text(ctx, element),
                    attr_text(ctx, op_attr(op, "kind")));
}

// Contraction

static const Attr *parse_iterator_types(Parser *p, Loc loc, Attrs names) {
    Context *ctx = parser_context(p);
    const Attr **types = NEW_ARRAY(parser_arena(p), const Attr *, names.count);
    for (int i = 0; i < names.count; i++) {
        bool reduces = text_is(names.at[i]->text, "reduction");
        if (names.at[i]->kind != ATTR_STRING || !(reduces || text_is(names.at[i]->text, "parallel")))
            parse_error(p, loc, "expected the iterator type \"parallel\" or \"reduction\", found %s",
                        attr_text(ctx, names.at[i]));
        types[i] = enum_attr(ctx, &iterator_type_enum, reduces ? ITERATOR_REDUCTION : ITERATOR_PARALLEL);
    }
    return array_attr(ctx, (Attrs){types, names.count});
}

#define CONTRACT_TAIL " : type(lhs), type(rhs) into type(acc)"

// The attributes come first, often as an alias, with the iterator types as strings.
static void parse_contract(Parser *p) {
    Loc loc = parser_loc(p);
    const Attr *attrs = parse_attr(p);
    const Attr *iterators = attrs->kind == ATTR_DICTIONARY ? dictionary_get(attrs, "iterator_types") : NULL;
    if (!iterators || iterators->kind != ATTR_ARRAY)
        parse_error(p, loc, "expected a dictionary with 'indexing_maps' and a list of 'iterator_types'");
    set_attrs(p, attrs);
    set_attr(p, "iterator_types", parse_iterator_types(p, loc, iterators->elements));
    parse_format(p, "%lhs, %rhs, %acc {attrs}" CONTRACT_TAIL);
}

static void print_contract(Printer *p, const Op *op) {
    print_string(p, " {indexing_maps = ");
    print_attr(p, op_attr(op, "indexing_maps"));
    print_string(p, ", iterator_types = [");
    Attrs iterators = op_attr(op, "iterator_types")->elements;
    for (int i = 0; i < iterators.count; i++) {
        if (i) print_string(p, ", ");
        print_string(p, attr_int(iterators.at[i]) == ITERATOR_REDUCTION ? "\"reduction\"" : "\"parallel\"");
    }
    print_string(p, "], kind = ");
    print_attr(p, op_attr(op, "kind"));
    print_format(p, op, "`}` %lhs, %rhs, %acc");
    print_attrs(p, op, "indexing_maps iterator_types kind");
    print_format(p, op, CONTRACT_TAIL);
}

// The verifier calls this too, once the maps are sound. A loop's size is that of the first operand that has it.
Contraction contraction_of(const Op *op) {
    Attrs maps = op_attr(op, "indexing_maps")->elements, iterators = op_attr(op, "iterator_types")->elements;
    Contraction nest = {.loop_count = iterators.count, .kind = (CombiningKind)op_int(op, "kind")};
    for (int loop = 0; loop < nest.loop_count; loop++)
        nest.reductions |= (uint64_t)(attr_int(iterators.at[loop]) == ITERATOR_REDUCTION) << loop;
    for (int operand = 0; operand < CONTRACT_OPERAND_COUNT; operand++) {
        const Type *type = op_operand(op, operand)->type;
        nest.maps[operand] = maps.at[operand]->map;
        for (int dim = 0; dim < type->rank; dim++) {
            int loop = affine_result_dim(nest.maps[operand], dim);
            if (nest.sizes[loop]) continue;
            nest.sizes[loop] = type->shape[dim];
            nest.scalable |= (uint64_t)is_scalable_dim(type, dim) << loop;
        }
    }
    return nest;
}

// `loops` gets a bit for each loop that the map has among its results.
static bool check_indexing_map(Context *ctx, const Op *op, int operand, int loop_count, uint64_t *loops) {
    const Attr *attr = op_attr(op, "indexing_maps")->elements.at[operand];
    const AffineMap *map = attr->map;
    if (map->dim_count != loop_count || map->symbol_count)
        return op_error(ctx, op, "expects maps of %d dimensions, one for each iterator, and no symbols; but found %s",
                        loop_count, attr_text(ctx, attr));
    for (int i = 0; i < map->results.count; i++) {
        int loop = affine_result_dim(map, i);
        if (loop < 0 || *loops >> loop & 1)
            return op_error(ctx, op, "expects maps that give distinct dimensions, but found %s", attr_text(ctx, attr));
        *loops |= 1ULL << loop;
    }
    return check_one_per_dim(ctx, op, "result of the map", map->results.count, op_operand(op, operand)->type);
}

// The type that the loops imply for an operand.
static const Type *type_over_loops(Context *ctx, const Contraction *nest, int operand, const Type *element) {
    const AffineMap *map = nest->maps[operand];
    int64_t loops[MAX_RANK];
    for (int dim = 0; dim < map->results.count; dim++) loops[dim] = affine_result_dim(map, dim);
    const Type *whole = vector_type(ctx, (Ints){nest->sizes, nest->loop_count}, nest->scalable, element);
    return vector_permuted(ctx, whole, (Ints){loops, map->results.count});
}

static bool verify_contract(Context *ctx, const Op *op) {
    int map_count = op_attr(op, "indexing_maps")->elements.count;
    int loop_count = op_attr(op, "iterator_types")->elements.count;
    if (!check_count(ctx, op, "indexing maps", map_count, CONTRACT_OPERAND_COUNT)) return false;
    if (!check_range(ctx, op, "a number of iterators", loop_count, 1, MAX_RANK)) return false;
    uint64_t loops[CONTRACT_OPERAND_COUNT] = {0};
    for (int operand = 0; operand < CONTRACT_OPERAND_COUNT; operand++)
        if (!check_indexing_map(ctx, op, operand, loop_count, &loops[operand])) return false;

    Contraction nest = contraction_of(op);
    uint64_t all_loops = low_mask(loop_count), contracted = loops[CONTRACT_LHS] & loops[CONTRACT_RHS] & nest.reductions;
    if (!contracted) return op_error(ctx, op, "expects a reduction iterator that indexes both factors");
    if ((loops[CONTRACT_LHS] | loops[CONTRACT_RHS]) != all_loops)
        return op_error(ctx, op, "expects every iterator to index one of the factors");

    const Type *lhs = op_operand(op, 0)->type, *acc = op_operand(op, 2)->type, *element = scalar_of(acc);
    const Type *wanted_acc = contracted == all_loops ? element : type_over_loops(ctx, &nest, CONTRACT_ACC, element);
    return check_type(ctx, op, "the second factor", op_operand(op, 1)->type,
                      type_over_loops(ctx, &nest, CONTRACT_RHS, lhs->element)) &&
           check_type(ctx, op, "the accumulator", acc, wanted_acc) && check_combining_kind(ctx, op, element);
}

// Outer product

// With a scalar on the right, it scales the vector on the left.
static const Type *outer_product_type(Context *ctx, const Type *lhs, const Type *rhs) {
    if (!is_vector(rhs) || lhs->rank != 1 || rhs->rank != 1) return lhs;
    return vector_type(ctx, INTS(lhs->lanes, rhs->lanes), lhs->scalable | rhs->scalable << 1, lhs->element);
}

static void parse_outerproduct(Parser *p) {
    parse_format(p, "%lhs, %rhs{, %acc} {attrs} : type(lhs), type(rhs)");
    set_type(p, "result", outer_product_type(parser_context(p), slot_type(p, "lhs"), slot_type(p, "rhs")));
}

// Without an accumulator, MLIR prints no attributes.
static void print_outerproduct(Printer *p, const Op *op) {
    print_format(p, op, " %lhs, %rhs{, %acc {attrs +kind}} : type(lhs), type(rhs)");
}

static bool verify_outerproduct(Context *ctx, const Op *op) {
    const Type *lhs = op_operand(op, 0)->type, *rhs = op_operand(op, 1)->type;
    if (lhs->scalable && is_vector(rhs) && !rhs->scalable)
        return op_error(ctx, op, "expects the second factor to be scalable as the first is, but found %s",
                        type_text(ctx, rhs));
    return check_type(ctx, op, "the second factor's element", scalar_of(rhs), lhs->element) &&
           check_result(ctx, op, outer_product_type(ctx, lhs, rhs)) && check_combining_kind(ctx, op, lhs->element);
}

// Reductions

static bool verify_reduction(Context *ctx, const Op *op) {
    const Type *source = op_operand(op, 0)->type;
    return check_range(ctx, op, "a source of a rank", source->rank, 0, 1) &&
           check_combining_kind(ctx, op, source->element);
}

// `dims` are distinct.
static const Type *without_dims(Context *ctx, const Type *vector, Ints dims) {
    uint64_t dropped = 0;
    for (int i = 0; i < dims.count; i++) dropped |= 1ULL << dims.at[i];
    int64_t kept[MAX_RANK];
    int count = 0;
    for (int dim = 0; dim < vector->rank; dim++)
        if (!(dropped >> dim & 1)) kept[count++] = dim;
    return vector_permuted(ctx, vector, (Ints){kept, count});
}

static bool verify_multi_reduction(Context *ctx, const Op *op) {
    const Type *source = op_operand(op, 0)->type;
    Ints dims = op_ints(op, "reduction_dims");
    return check_distinct_dims(ctx, op, dims, source) &&
           check_result(ctx, op, dims.count == source->rank ? source->element : without_dims(ctx, source, dims)) &&
           check_combining_kind(ctx, op, source->element);
}

static bool verify_scan(Context *ctx, const Op *op) {
    const Type *source = op_operand(op, 0)->type;
    Ints dims = INTS(op_int(op, "reduction_dim"));
    return check_distinct_dims(ctx, op, dims, source) &&
           check_type(ctx, op, "the initial value", op_operand(op, 1)->type, without_dims(ctx, source, dims)) &&
           check_combining_kind(ctx, op, source->element);
}

const OpDef vector_reduce_ops[] = {
    {"vector.contract", VECTOR_CONTRACT, PURE,
     "%lhs: vector<... x _ x int|index|float>, %rhs: vector, %acc: vector|anyint|index|float, #indexing_maps: [map], "
     "#iterator_types: [vector.iterator_type], #kind: vector.kind = add -> %result: type(acc)",
     .verify = verify_contract, .parse = parse_contract, .print = print_contract},
    {"vector.outerproduct", VECTOR_OUTERPRODUCT, PURE,
     "%lhs: vector<_ x any>, %rhs: vector<_ x any>|anyint|index|float, %acc?: type(result), #kind: vector.kind = add "
     "-> %result: vector",
     .verify = verify_outerproduct, .parse = parse_outerproduct, .print = print_outerproduct},
    {"vector.fma", VECTOR_FMA, PURE | ELEMENTWISE,
     "%lhs: vector<float>, %rhs: type(lhs), %acc: type(lhs) -> %result: type(lhs)",
     "%lhs, %rhs, %acc {attrs} : type(lhs)"},
    {"vector.reduction", VECTOR_REDUCTION, PURE,
     "#kind: vector.kind, %source: vector, %acc?: element(source), #fastmath: arith.fastmath = none "
     "-> %result: element(source)",
     "<#kind>, %source{, %acc} {fastmath<#fastmath>} {attrs} : type(source) into type(result)",
     .verify = verify_reduction},
    {"vector.multi_reduction", VECTOR_MULTI_REDUCTION, PURE,
     "#kind: vector.kind, %source: vector<... x _ x any>, %acc: type(result), #reduction_dims: i64-array -> %result",
     "<#kind>, %source, %acc {attrs} #reduction_dims : type(source) to type(result)", .verify = verify_multi_reduction},
    {"vector.scan", VECTOR_SCAN, PURE | NAMED_RESULTS,
     "#kind: vector.kind, %source: vector<... x _ x any>, %acc: vector, #reduction_dim: i64, #inclusive: bool "
     "-> %dest: type(source), %accumulated_value: type(acc)",
     "<#kind>, %source, %acc {attrs} : type(source), type(acc)", .verify = verify_scan},
    {0},
};
