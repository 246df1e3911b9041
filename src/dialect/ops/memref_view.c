// The ops of the memref dialect that make another view of the same memory.
// Each verifier works out the layout that its result must have.
#include <inttypes.h>

#include "dialect/dialects.h"
#include "dialect/memory.h"
#include "dialect/rules.h"

typedef struct {
    int rank;
    int64_t sizes[MAX_RANK], strides[MAX_RANK], offset;
} ViewLayout;

static bool layout_of(const Type *type, ViewLayout *layout) {
    layout->rank = type->rank;
    for (int i = 0; i < type->rank; i++) layout->sizes[i] = type->shape[i];
    return memref_strides(type, layout->strides, &layout->offset);
}

// As in MLIR, strided<[1]> counts as no layout.
static bool has_layout(const Type *type) {
    const Attr *layout = type->layout;
    return layout && !(layout->kind == ATTR_STRIDED && !layout->bits && ints_equal(layout->ints, INTS(1)));
}

static const Type *source_type(const Op *op) { return op_operand(op, 0)->type; }
static const Type *result_type(const Op *op) { return op_result(op, 0)->type; }

static const Type *strided_type(Context *ctx, const Type *source, const ViewLayout *layout) {
    Attr strided = {ATTR_STRIDED, .ints = {layout->strides, layout->rank}, .bits = (uint64_t)layout->offset};
    return memref_type(ctx, (Ints){layout->sizes, layout->rank}, source->element, intern_attr(ctx, &strided),
                       source->memory_space);
}

// The result has this layout, however that is spelt.
static bool check_layout(Context *ctx, const Op *op, const ViewLayout *wanted) {
    const Type *result = result_type(op), *type = strided_type(ctx, source_type(op), wanted);
    ViewLayout found;
    if (layout_of(result, &found) && strided_type(ctx, result, &found) == type) return true;
    return check_result(ctx, op, type);
}

static bool check_same_memory(Context *ctx, const Op *op) {
    const Type *source = source_type(op), *result = result_type(op);
    if (source->memory_space == result->memory_space && (source->element == result->element || op->kind == MEMREF_VIEW))
        return true;
    return op_error(ctx, op, "cannot change the %s: %s to %s",
                    source->memory_space == result->memory_space ? "element type" : "memory space",
                    type_text(ctx, source), type_text(ctx, result));
}

static Fold fold_same_type(Op *op) {
    return source_type(op) == result_type(op) ? fold_to_value(op_operand(op, 0)) : NO_FOLD;
}

// Casts

static bool may_agree(int64_t a, int64_t b) { return a == b || a == DYNAMIC || b == DYNAMIC; }

static bool can_cast(const Type *from, const Type *to) {
    if (from->rank == UNRANKED || to->rank == UNRANKED) return from->rank != to->rank;
    if (!shapes_may_agree(from, to)) return false;
    if (from->layout == to->layout) return true;
    ViewLayout a, b;
    if (!layout_of(from, &a) || !layout_of(to, &b)) return false;
    for (int i = 0; i < a.rank; i++)
        if (!may_agree(a.strides[i], b.strides[i])) return false;
    return may_agree(a.offset, b.offset);
}

static bool verify_cast(Context *ctx, const Op *op) {
    if (!check_same_memory(ctx, op)) return false;
    return can_cast(source_type(op), result_type(op)) ||
           refuse_cast(ctx, op, "types that differ only in what is dynamic");
}

static Fold fold_cast(Context *ctx, Op *op) {
    const Op *earlier = defined_by(op_operand(op, 0), MEMREF_CAST);
    if (earlier && source_type(earlier)->rank != UNRANKED && can_cast(source_type(earlier), result_type(op)))
        return fold_memref_casts(ctx, op);
    return fold_same_type(op);
}

static bool verify_space_cast(Context *ctx, const Op *op) {
    const Type *source = source_type(op);
    const Type *result = result_type(op);
    bool has_same_shape = source->rank == result->rank && ints_equal(type_shape(source), type_shape(result));
    if (has_same_shape && source->element == result->element && source->layout == result->layout) return true;
    return refuse_cast(ctx, op, "types that differ only in their memory space");
}

static Fold fold_space_cast(Context *ctx, Op *op) {
    (void)ctx;
    const Op *earlier = defined_by(op_operand(op, 0), MEMREF_MEMORY_SPACE_CAST);
    if (!earlier) return fold_same_type(op);
    use_set(&op->operands[0], op_operand(earlier, 0));
    return FOLDED_IN_PLACE;
}

static bool verify_view(Context *ctx, const Op *op) {
    const Type *source = source_type(op), *result = result_type(op);
    if (has_layout(source) || has_layout(result))
        return op_error(ctx, op, "expects memrefs without a layout, but found %s",
                        type_text(ctx, has_layout(source) ? source : result));
    int given = op_group(op, "dynamic_sizes").count;
    return check_same_memory(ctx, op) &&
           check_count(ctx, op, "dynamic sizes", given, count_dynamic(type_shape(result)));
}

// Offsets, sizes and strides

static bool check_list(Context *ctx, const Op *op, const char *constants, const char *name, int count) {
    MixedList list = op_mixed_list(op, constants, name);
    if (!check_count(ctx, op, name, list.constants.count, count)) return false;
    if (count_dynamic(list.constants) != list.operands.count)
        return op_error(ctx, op, "expects %d operands for its dynamic %s, but found %d", count_dynamic(list.constants),
                        name, list.operands.count);
    for (int i = 0; i < count && strcmp(name, "strides") != 0; i++)
        if (list.constants.at[i] < 0 && list.constants.at[i] != DYNAMIC)
            return op_error(ctx, op, "expects %s that are not negative, but found %" PRId64, name,
                            list.constants.at[i]);
    return true;
}

static bool check_lists(Context *ctx, const Op *op, int offset_count, int rank) {
    return check_list(ctx, op, "static_offsets", "offsets", offset_count) &&
           check_list(ctx, op, "static_sizes", "sizes", rank) &&
           check_list(ctx, op, "static_strides", "strides", rank) && check_same_memory(ctx, op) &&
           check_strided(ctx, op, result_type(op));
}

static bool check_in_bounds(Context *ctx, const Op *op, int dim, int64_t position) {
    int64_t size = source_type(op)->shape[dim];
    if (size == DYNAMIC || position == DYNAMIC || position < size) return true;
    return op_error(ctx, op, "reaches position %" PRId64 " of dimension %d, whose size is %" PRId64, position, dim,
                    size);
}

static bool verify_subview(Context *ctx, const Op *op) {
    const Type *source = source_type(op);
    if (!check_lists(ctx, op, source->rank, source->rank) || !check_strided(ctx, op, source)) return false;
    Ints offsets = op_ints(op, "static_offsets"), sizes = op_ints(op, "static_sizes");
    Ints steps = op_ints(op, "static_strides");
    uint64_t dropped = subview_dropped_dims(op);
    ViewLayout whole;
    layout_of(source, &whole);
    ViewLayout part = {.offset = whole.offset};
    for (int i = 0; i < source->rank; i++) {
        int64_t last = dynamic_add(offsets.at[i], dynamic_multiply(dynamic_add(sizes.at[i], -1), steps.at[i]));
        if (!check_in_bounds(ctx, op, i, offsets.at[i])) return false;
        if (sizes.at[i] != DYNAMIC && steps.at[i] != DYNAMIC && !check_in_bounds(ctx, op, i, last)) return false;
        part.offset = dynamic_add(part.offset, dynamic_multiply(offsets.at[i], whole.strides[i]));
        if (dropped >> i & 1) continue;
        part.sizes[part.rank] = sizes.at[i];
        part.strides[part.rank++] = dynamic_multiply(whole.strides[i], steps.at[i]);
    }
    return check_layout(ctx, op, &part);
}

static bool all_are(Ints values, int64_t wanted) {
    for (int i = 0; i < values.count; i++)
        if (values.at[i] != wanted) return false;
    return true;
}

static Fold fold_subview(Context *ctx, Op *op) {
    (void)ctx;
    bool is_whole = op->operand_count == 1 && all_are(op_ints(op, "static_offsets"), 0) &&
                    all_are(op_ints(op, "static_strides"), 1);
    return is_whole ? fold_same_type(op) : NO_FOLD;
}

// The result's type may leave dynamic what the op says.
static bool verify_reinterpret_cast(Context *ctx, const Op *op) {
    if (!check_lists(ctx, op, 1, result_type(op)->rank)) return false;
    ViewLayout layout;
    layout_of(result_type(op), &layout);
    if (layout.offset != DYNAMIC) layout.offset = op_ints(op, "static_offsets").at[0];
    for (int i = 0; i < layout.rank; i++) {
        if (layout.sizes[i] != DYNAMIC) layout.sizes[i] = op_ints(op, "static_sizes").at[i];
        if (layout.strides[i] != DYNAMIC) layout.strides[i] = op_ints(op, "static_strides").at[i];
    }
    return check_layout(ctx, op, &layout);
}

// Only the buffer of the source matters, so it may come from before another view.
static Fold fold_reinterpret_cast(Context *ctx, Op *op) {
    (void)ctx;
    const Op *view = op_operand(op, 0)->op;
    int kind = view ? view->kind : UNREGISTERED_OP;
    if (kind == MEMREF_CAST || kind == MEMREF_REINTERPRET_CAST ||
        (kind == MEMREF_SUBVIEW && all_are(op_ints(view, "static_offsets"), 0))) {
        use_set(&op->operands[0], op_operand(view, 0));
        return FOLDED_IN_PLACE;
    }
    ViewLayout layout;
    layout_of(result_type(op), &layout);
    bool is_static = !count_dynamic(type_shape(result_type(op))) && !count_dynamic((Ints){layout.strides, layout.rank});
    return is_static && layout.offset == 0 ? fold_same_type(op) : NO_FOLD;
}

// Reshapes

static Ints group_of(const Op *op, int dim) { return op_attr(op, "reassociation")->elements.at[dim]->ints; }

static bool check_group(Context *ctx, const Op *op, int dim, int64_t size, const Type *expanded, int *next) {
    Ints group = group_of(op, dim);
    int64_t product = 1;
    bool is_dynamic = false;
    if (!group.count) return op_error(ctx, op, "expects a dimension in group %d", dim);
    for (int i = 0; i < group.count; i++, ++*next) {
        if (group.at[i] != *next || *next >= expanded->rank)
            return op_error(ctx, op,
                            "expects its groups to list %d dimensions in order, but found %" PRId64 " in place %d",
                            expanded->rank, group.at[i], *next);
        is_dynamic |= expanded->shape[*next] == DYNAMIC;
        product = dynamic_multiply(product, expanded->shape[*next]);
    }
    if (is_dynamic != (size == DYNAMIC))
        return op_error(ctx, op, "expects collapsed dimension %d to be dynamic exactly if one of its group is", dim);
    return is_dynamic || size == product ||
           op_error(ctx, op, "expects collapsed dimension %d to have size %" PRId64 ", but found %" PRId64, dim,
                    product, size);
}

static bool check_groups(Context *ctx, const Op *op, const Type *collapsed, const Type *expanded) {
    if (!check_strided(ctx, op, source_type(op)) ||
        !check_count(ctx, op, "groups", op_attr(op, "reassociation")->elements.count, collapsed->rank))
        return false;
    if (!collapsed->rank)
        return all_are(type_shape(expanded), 1) ||
               op_error(ctx, op, "expects only sizes of 1 opposite a rank of 0, but found %s",
                        type_text(ctx, expanded));
    int next = 0;
    for (int dim = 0; dim < collapsed->rank; dim++)
        if (!check_group(ctx, op, dim, collapsed->shape[dim], expanded, &next)) return false;
    return check_count(ctx, op, "dimensions in its groups", next, expanded->rank);
}

// A source without a layout gives a result without one.
static bool check_reshaped(Context *ctx, const Op *op, const ViewLayout *layout) {
    const Type *source = source_type(op), *result = result_type(op);
    const Type *plain = memref_type(ctx, type_shape(result), source->element, NULL, source->memory_space);
    return check_result(ctx, op, has_layout(source) ? strided_type(ctx, source, layout) : plain);
}

static bool verify_collapse_shape(Context *ctx, const Op *op) {
    if (!check_groups(ctx, op, result_type(op), source_type(op))) return false;
    ViewLayout from, to;
    layout_of(source_type(op), &from);
    layout_of(result_type(op), &to);
    to.offset = from.offset;
    for (int dim = 0; dim < to.rank; dim++) {
        Ints group = group_of(op, dim);
        int64_t first = group.at[0], last = first + group.count - 1, inner = last;
        while (inner > first && from.sizes[inner] == 1) inner--;
        int64_t stride = inner > first && from.sizes[inner] == DYNAMIC ? DYNAMIC : from.strides[inner];
        to.strides[dim] = stride;
        for (int64_t i = last; i > first; i--) {
            stride = dynamic_multiply(stride, from.sizes[i]);
            if (from.sizes[i - 1] != 1 && !may_agree(stride, from.strides[i - 1]))
                return op_error(ctx, op, "expects the dimensions of group %d to be contiguous in %s", dim,
                                type_text(ctx, source_type(op)));
        }
    }
    return check_reshaped(ctx, op, &to);
}

static bool verify_expand_shape(Context *ctx, const Op *op) {
    const Type *result = result_type(op);
    if (!check_groups(ctx, op, source_type(op), result) ||
        !check_list(ctx, op, "static_output_shape", "output_shape", result->rank))
        return false;
    ViewLayout from, to;
    layout_of(source_type(op), &from);
    layout_of(result, &to);
    to.offset = from.offset;
    for (int i = 0; i < to.rank; i++) {
        to.strides[i] = 1;
        if (to.sizes[i] != DYNAMIC && to.sizes[i] != op_ints(op, "static_output_shape").at[i])
            return op_error(ctx, op, "expects entry %d of its output_shape to be %" PRId64, i, to.sizes[i]);
    }
    for (int dim = 0; dim < from.rank; dim++) {
        Ints group = group_of(op, dim);
        for (int64_t i = group.count - 1, stride = from.strides[dim]; i >= 0; i--) {
            to.strides[group.at[i]] = stride;
            stride = dynamic_multiply(stride, to.sizes[group.at[i]]);
        }
    }
    return check_reshaped(ctx, op, &to);
}

// A reshape undoes its opposite, unless the dynamic sizes might be shared out in another way.
static Fold fold_reshape(Context *ctx, Op *op) {
    (void)ctx;
    const Op *opposite =
        defined_by(op_operand(op, 0), op->kind == MEMREF_EXPAND_SHAPE ? MEMREF_COLLAPSE_SHAPE : MEMREF_EXPAND_SHAPE);
    if (!opposite || source_type(opposite) != result_type(op)) return fold_same_type(op);
    int dynamic = count_dynamic(type_shape(result_type(op)));
    if (dynamic && !result_type(op)->lanes) return NO_FOLD; // beside a size of 0, any other will do
    bool is_undone = dynamic < 2 || (op_attr(op, "reassociation") == op_attr(opposite, "reassociation") &&
                                     dynamic == count_dynamic(type_shape(source_type(op))));
    return is_undone ? fold_to_value(op_operand(opposite, 0)) : NO_FOLD;
}

static void parse_transpose(Parser *p) {
    set_attr(p, "permutation", map_attr(parser_context(p), parse_affine_map(p)));
    parse_format(p, "{attrs} : type(source) to type(transpose)");
}

static void print_transpose(Printer *p, const Op *op) {
    print_string(p, " ");
    print_affine_map(p, op_attr(op, "permutation")->map);
    print_attrs(p, op, "permutation");
    print_format(p, op, " : type(source) to type(transpose)");
}

static bool verify_transpose(Context *ctx, const Op *op) {
    if (!check_strided(ctx, op, source_type(op))) return false;
    const AffineMap *map = op_attr(op, "permutation")->map;
    ViewLayout from;
    layout_of(source_type(op), &from);
    ViewLayout to = from;
    bool is_permutation = map->dim_count == from.rank && map->results.count == from.rank && !map->symbol_count;
    for (int dim = 0; dim < from.rank && is_permutation; dim++) {
        int place = affine_find_dim(map, dim);
        is_permutation = place >= 0;
        if (!is_permutation) break;
        to.sizes[place] = from.sizes[dim];
        to.strides[place] = from.strides[dim];
    }
    if (!is_permutation) return op_error(ctx, op, "expects a permutation of %d dimensions", from.rank);
    return check_layout(ctx, op, &to);
}

static Fold fold_transpose(Context *ctx, Op *op) {
    int rank = source_type(op)->rank;
    return op_attr(op, "permutation")->map == affine_minor_identity(ctx, rank, rank) ? fold_same_type(op) : NO_FOLD;
}

#define LIST_SLOTS                                         \
    "%offsets*: index, %sizes*: index, %strides*: index, " \
    "#static_offsets: i64-array, #static_sizes: i64-array, #static_strides: i64-array"

// clang-format off
const OpDef memref_view_ops[] = {
    {"memref.cast", MEMREF_CAST, PURE | NAMED_RESULTS,
     "%source: memref|unranked -> %cast: memref|unranked",
     "%source {attrs} : type(source) to type(cast)", .verify = verify_cast, .fold = fold_cast},
    {"memref.memory_space_cast", MEMREF_MEMORY_SPACE_CAST, PURE | NAMED_RESULTS,
     "%source: memref|unranked -> %memspacecast: memref|unranked",
     "%source {attrs} : type(source) to type(memspacecast)", .verify = verify_space_cast, .fold = fold_space_cast},
    {"memref.view", MEMREF_VIEW, PURE | NAMED_RESULTS,
     "%source: memref<_ x i8>, %byte_shift: index, %dynamic_sizes*: index -> %view: memref",
     "%source[%byte_shift][%dynamic_sizes] {attrs} : type(source) to type(view)", .verify = verify_view},
    {"memref.subview", MEMREF_SUBVIEW, PURE | NAMED_RESULTS,
     "%source: memref, " LIST_SLOTS " -> %subview: memref",
     "%source[mixed(offsets, static_offsets)] [mixed(sizes, static_sizes)] [mixed(strides, static_strides)] {attrs}"
     " : type(source) to type(subview)", .verify = verify_subview, .fold = fold_subview},
    {"memref.reinterpret_cast", MEMREF_REINTERPRET_CAST, PURE | NAMED_RESULTS,
     "%source: memref|unranked, " LIST_SLOTS " -> %reinterpret_cast: memref",
     "%source to offset: [mixed(offsets, static_offsets)], sizes: [mixed(sizes, static_sizes)],"
     " strides: [mixed(strides, static_strides)] {attrs} : type(source) to type(reinterpret_cast)",
     .verify = verify_reinterpret_cast, .fold = fold_reinterpret_cast},
    {"memref.collapse_shape", MEMREF_COLLAPSE_SHAPE, PURE | NAMED_RESULTS,
     "%source: memref, #reassociation: [i64-list] -> %collapse_shape: memref",
     "%source #reassociation {attrs} : type(source) into type(collapse_shape)",
     .verify = verify_collapse_shape, .fold = fold_reshape},
    {"memref.expand_shape", MEMREF_EXPAND_SHAPE, PURE | NAMED_RESULTS,
     "%source: memref, #reassociation: [i64-list], %output_shape*: index, #static_output_shape: i64-array"
     " -> %expand_shape: memref",
     "%source #reassociation output_shape [mixed(output_shape, static_output_shape)] {attrs}"
     " : type(source) into type(expand_shape)", .verify = verify_expand_shape, .fold = fold_reshape},
    {"memref.transpose", MEMREF_TRANSPOSE, PURE | NAMED_RESULTS,
     "%source: memref, #permutation: map -> %transpose: memref",
     "%source", .parse = parse_transpose, .print = print_transpose, .verify = verify_transpose, .fold = fold_transpose},
    {0},
};
// clang-format on
