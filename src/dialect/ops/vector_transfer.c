// vector.transfer_read and vector.transfer_write: accesses with a permutation, a mask and bounds.
#include "dialect/folding.h"
#include "dialect/older.h"
#include "dialect/rules.h"

const Type *transfer_vector_type(const Op *op) {
    return (op->kind == VECTOR_TRANSFER_READ ? op_result(op, 0) : op_operand(op, 0))->type;
}

const AffineMap *transfer_map(const Op *op) { return op_attr(op, "permutation_map")->map; }
bool transfer_in_bounds(const Op *op, int dim) { return op_ints(op, "in_bounds").at[dim]; }

int transfer_mask_dim(const AffineMap *map, int dim) {
    int base_dim = affine_result_dim(map, dim), earlier = 0;
    for (int i = 0; i < map->results.count; i++)
        earlier += affine_result_dim(map, i) >= 0 && affine_result_dim(map, i) < base_dim;
    return base_dim < 0 ? -1 : earlier;
}

const Type *transfer_mask_type(Context *ctx, const Type *vector, const AffineMap *map) {
    int64_t order[MAX_RANK];
    int rank = 0;
    for (int dim = 0; dim < map->results.count; dim++) {
        if (affine_result_dim(map, dim) < 0) continue;
        order[transfer_mask_dim(map, dim)] = dim;
        rank++;
    }
    const Type *i1 = integer_type(ctx, 1);
    return rank ? with_element(ctx, vector_permuted(ctx, vector, (Ints){order, rank}), i1)
                : vector_type(ctx, INTS(1), 0, i1);
}

// The dimensions of the vector that are not those of the base's elements.
static int transfer_rank(const Type *base, const Type *vector) {
    return vector->rank - (is_vector(base->element) ? base->element->rank : 0);
}

// What the map must be, if it falls short of that.
static const char *unmet_need(const AffineMap *map, const Type *base, const Type *vector) {
    if (map->symbol_count) return "without symbols";
    if (map->dim_count != base->rank) return "with a dimension for each of the base's";
    if (map->results.count != transfer_rank(base, vector)) return "with a result for each of the vector's dimensions";
    for (int i = 0; i < map->results.count; i++) {
        const AffineExpr *result = map->results.at[i];
        bool is_broadcast = result->kind == AFFINE_EXPR_CONSTANT && !result->value;
        if (!is_broadcast && (result->kind != AFFINE_EXPR_DIM || affine_find_dim(map, (int)result->value) != i))
            return "whose results are distinct dimensions or 0";
    }
    return NULL;
}

static const Attr *bool_list_attr(Context *ctx, uint64_t bits, int count) {
    const Attr *elements[MAX_RANK];
    for (int i = 0; i < count; i++) elements[i] = bool_attr(ctx, bits >> i & 1);
    return array_attr(ctx, (Attrs){elements, count});
}

static uint64_t in_bounds_dims(const Op *op) {
    Ints in_bounds = op_ints(op, "in_bounds");
    uint64_t dims = 0;
    for (int dim = 0; dim < in_bounds.count; dim++) dims |= (uint64_t)in_bounds.at[dim] << dim;
    return dims;
}

// Syntax

// Supplies what the text may leave out. The types were read at `loc`.
static void complete_transfer(Parser *p, Loc loc, const Type *base, const Type *vector) {
    Context *ctx = parser_context(p);
    if ((base->kind != TYPE_MEMREF && base->kind != TYPE_TENSOR) || base->rank == UNRANKED)
        parse_error(p, loc, "expected a ranked memref or tensor, found %s", type_text(ctx, base));
    int rank = (int)max64(transfer_rank(base, vector), 0);
    const Attr *map = slot_attr(p, "permutation_map");
    if (!map && rank > base->rank)
        parse_error(p, loc, "expected a 'permutation_map', as the vector has more dimensions than the base");
    if (!map) map = map_attr(ctx, affine_minor_identity(ctx, base->rank, rank));
    set_attr(p, "permutation_map", map);

    replace_older_masked(p, loc);
    if (!slot_attr(p, "in_bounds")) set_attr(p, "in_bounds", bool_list_attr(ctx, 0, rank));
    if (!slot_count(p, "mask")) return;
    if (map->kind != ATTR_AFFINE_MAP) parse_error(p, loc, "expected 'permutation_map' to be an affine map");
    const char *need = unmet_need(map->map, base, vector);
    Loc blamed = map->map->results.count != rank ? loc : parser_op_loc(p);
    if (need) parse_error(p, blamed, "expected a permutation map %s, found %s", need, attr_text(ctx, map));
    set_type(p, "mask", transfer_mask_type(ctx, vector, map->map));
}

static void parse_read(Parser *p) {
    parse_format(p, "%base[%indices], %padding{, %mask} {attrs}");
    Loc loc = parser_loc(p);
    parse_format(p, ": type(base), type(result)");
    complete_transfer(p, loc, slot_type(p, "base"), slot_type(p, "result"));
}

static void parse_write(Parser *p) {
    parse_format(p, "%value, %base[%indices]{, %mask} {attrs}");
    Loc loc = parser_loc(p);
    parse_format(p, ": type(value), type(base)");
    const Type *base = slot_type(p, "base");
    complete_transfer(p, loc, base, slot_type(p, "value"));
    if (base->kind == TYPE_TENSOR) set_types(p, "result", TYPES(base));
}

static void print_transfer_attrs(Printer *p, const Op *op) {
    const AffineMap *map = transfer_map(op);
    int skipped = map->dim_count - map->results.count;
    bool is_minor_identity = skipped >= 0;
    for (int i = 0; i < map->results.count; i++) is_minor_identity &= affine_result_dim(map, i) == skipped + i;
    if (in_bounds_dims(op))
        print_attrs(p, op, is_minor_identity ? "permutation_map" : "");
    else
        print_attrs(p, op, is_minor_identity ? "in_bounds permutation_map" : "in_bounds");
}

static void print_read(Printer *p, const Op *op) {
    print_format(p, op, " %base[%indices], %padding{, %mask}");
    print_transfer_attrs(p, op);
    print_format(p, op, " : type(base), type(result)");
}

static void print_write(Printer *p, const Op *op) {
    print_format(p, op, " %value, %base[%indices]{, %mask}");
    print_transfer_attrs(p, op);
    print_format(p, op, " : type(value), type(base)");
}

// Checks

// The vector's scalars need not be the base's, if its rows are made of whole elements.
static bool check_whole_elements(Context *ctx, const Op *op, const Type *element, const Type *vector) {
    int64_t element_bits = bits_in_last_dim(element), row_bits = bits_in_last_dim(vector);
    if (element_bits > 0 && row_bits > 0 && row_bits % element_bits == 0) return true;
    return op_error(ctx, op, "expects the last dimension of %s to hold a whole number of %s", type_text(ctx, vector),
                    type_text(ctx, element));
}

static bool verify_transfer(Context *ctx, const Op *op) {
    const Type *base = op_value(op, "base")->type, *vector = transfer_vector_type(op);
    const AffineMap *map = transfer_map(op);
    if (dictionary_get(op->discardable, "masked")) return op_error(ctx, op, "expects 'in_bounds', but found 'masked'");
    if (!check_indices(ctx, op) || !check_whole_elements(ctx, op, base->element, vector)) return false;
    const char *need = unmet_need(map, base, vector);
    if (need)
        return op_error(ctx, op, "expects a permutation map %s, but found %s", need,
                        attr_text(ctx, map_attr(ctx, map)));
    if (!check_count(ctx, op, "entries in 'in_bounds'", op_ints(op, "in_bounds").count, map->results.count))
        return false;

    const Value *mask = op_value(op, "mask");
    if (mask && is_vector(base->element))
        return op_error(ctx, op, "expects no mask, as the elements of %s are vectors", type_text(ctx, base));
    return !mask || check_type(ctx, op, "the mask", mask->type, transfer_mask_type(ctx, vector, map));
}

static bool verify_write(Context *ctx, const Op *op) {
    if (!verify_transfer(ctx, op)) return false;
    const AffineMap *map = transfer_map(op);
    for (int dim = 0; dim < map->results.count; dim++)
        if (affine_result_dim(map, dim) < 0)
            return op_error(ctx, op, "expects a permutation map that does not broadcast, but found %s",
                            attr_text(ctx, map_attr(ctx, map)));
    const Type *base = op_value(op, "base")->type;
    if (op->result_count) return check_result(ctx, op, base);
    return base->kind == TYPE_MEMREF || op_error(ctx, op, "expects the new tensor as its result");
}

// Folding

// A scalable dimension may be longer than any static size.
static bool stays_in_bounds(const Op *op, int dim, int base_dim) {
    const Type *vector = transfer_vector_type(op);
    int64_t size = op_value(op, "base")->type->shape[base_dim];
    uint64_t index;
    return size != DYNAMIC && !is_scalable_dim(vector, dim) && vector->shape[dim] <= size &&
           value_is_splat(op_group(op, "indices").at[base_dim].value, &index) &&
           index <= (uint64_t)(size - vector->shape[dim]);
}

// Marks the dimensions that static sizes show to be in bounds, and the broadcast ones once all others are.
static Fold fold_transfer(Context *ctx, Op *op) {
    const AffineMap *map = transfer_map(op);
    if (scalar_of(op_value(op, "base")->type->element) != transfer_vector_type(op)->element) return NO_FOLD;
    uint64_t before = in_bounds_dims(op), after = before, broadcasts = 0, all = low_mask(map->results.count);
    for (int dim = 0; dim < map->results.count; dim++) {
        int base_dim = affine_result_dim(map, dim);
        if (base_dim < 0)
            broadcasts |= 1ULL << dim;
        else if (stays_in_bounds(op, dim, base_dim))
            after |= 1ULL << dim;
    }
    if ((after | broadcasts) == all) after = all;
    if (after == before) return NO_FOLD;
    op_set_attr(ctx, op, "in_bounds", bool_list_attr(ctx, after, map->results.count));
    return FOLDED_IN_PLACE;
}

#define PLACE "%base: memref|tensor, %indices*: index"
#define LAYOUT "%mask?: vector<i1>, #permutation_map: map, #in_bounds: bool-list"

const OpDef vector_transfer_ops[] = {
    {"vector.transfer_read", VECTOR_TRANSFER_READ, READS,
     PLACE ", %padding: element(base), " LAYOUT " -> %result: vector", .verify = verify_transfer, .parse = parse_read,
     .print = print_read, .fold = fold_transfer},
    {"vector.transfer_write", VECTOR_TRANSFER_WRITE, WRITES,
     "%value: vector, " PLACE ", " LAYOUT " -> %result?: tensor", .verify = verify_write, .parse = parse_write,
     .print = print_write, .fold = fold_transfer},
    {0},
};
