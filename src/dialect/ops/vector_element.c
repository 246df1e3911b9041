// Ops that make vectors of scalars or rows, and take them apart again.
#include "dialect/folding.h"
#include "dialect/memory.h"
#include "dialect/older.h"
#include "dialect/rules.h"

// Broadcast

static bool verify_broadcast(Context *ctx, const Op *op) {
    const Type *source = op_operand(op, 0)->type, *result = op_result(op, 0)->type;
    if (!check_type(ctx, op, "the source's element", is_vector(source) ? source->element : source, result->element))
        return false;
    int added = result->rank - source->rank;
    bool fits = added >= 0;
    for (int dim = 0; fits && dim < source->rank; dim++)
        fits = is_unit_dim(source, dim) || dims_equal(source, dim, result, added + dim);
    return fits || op_error(ctx, op, "expects each dimension of %s to be 1 or the matching last one of %s",
                            type_text(ctx, source), type_text(ctx, result));
}

static Fold fold_broadcast(Context *ctx, Op *op) {
    Value *source = op_operand(op, 0);
    if (source->type == op_result(op, 0)->type) return fold_to_value(source);
    return is_poison(source) ? FOLDED_TO_POISON : fold_to_splat_of(ctx, op, source);
}

// Positions, as in extract and insert

static Ints position_of(const Op *op) { return op_ints(op, "static_position"); }

static bool verify_position(Context *ctx, const Op *op, const Type *vector) {
    Ints position = position_of(op);
    if (position.count > vector->rank)
        return op_error(ctx, op, "expects at most %d positions in %s, but found %d", vector->rank,
                        type_text(ctx, vector), position.count);
    for (int dim = 0; dim < position.count; dim++)
        if (position.at[dim] != DYNAMIC &&
            !check_range(ctx, op, "a position", position.at[dim], POISON_POSITION, vector->shape[dim] - 1))
            return false;
    return check_count(ctx, op, "dynamic positions", op_group(op, "dynamic_position").count, count_dynamic(position));
}

static bool has_position(const Op *op, int64_t entry) {
    Ints position = position_of(op);
    for (int dim = 0; dim < position.count; dim++)
        if (position.at[dim] == entry) return true;
    return false;
}

static bool has_known_position(const Op *op) {
    return !has_position(op, DYNAMIC) && !has_position(op, POISON_POSITION);
}

static void set_position(Context *ctx, Op *op, Ints position) {
    op_set_attr(ctx, op, "static_position", i64_array_attr(ctx, position));
}

// Turns operands that are constants into static positions, unless they are out of range.
static bool settle_position(Context *ctx, Op *op, const Type *vector) {
    Ints old = position_of(op);
    int count = op->operand_count, next = count - op_group(op, "dynamic_position").count;
    int64_t position[MAX_RANK];
    for (int dim = 0; dim < old.count; dim++) {
        position[dim] = old.at[dim];
        if (old.at[dim] != DYNAMIC) continue;
        uint64_t bits;
        bool is_constant = value_is_splat(op_operand(op, next++), &bits);
        if (!is_constant || (int64_t)bits < POISON_POSITION || (int64_t)bits >= vector->shape[dim]) continue;
        position[dim] = (int64_t)bits;
        op_erase_operand(op, --next);
    }
    if (op->operand_count == count) return false;
    set_position(ctx, op, (Ints){position, old.count});
    return true;
}

// The number, in row-major order, of the row or lane at `position`.
static int64_t linear_position(const Type *vector, Ints position) {
    int64_t linear = 0;
    for (int dim = 0; dim < position.count; dim++) linear = linear * vector->shape[dim] + position.at[dim];
    return linear;
}

// Extract

static void parse_extract(Parser *p) {
    const Type *type = parse_type(p);
    if (!accept(p, "from")) {
        finish_older_extract(p, type);
        return;
    }
    set_type(p, "result", type);
    parse_format(p, "type(source)");
}

static void print_extract(Printer *p, const Op *op) { print_format(p, op, " type(result) from type(source)"); }

static bool is_one_lane_of(const Type *vector, const Type *scalar) {
    return vector->element == scalar && is_vector(vector) && vector->rank == 1 && is_unit_dim(vector, 0);
}

// As in MLIR, a scalar and a vector of one lane may stand for each other.
static bool verify_extract(Context *ctx, const Op *op) {
    const Type *source = op_operand(op, 0)->type, *result = op_result(op, 0)->type;
    if (!verify_position(ctx, op, source)) return false;
    const Type *part = vector_drop_front(ctx, source, position_of(op).count);
    return is_one_lane_of(part, result) || is_one_lane_of(result, part) || check_result(ctx, op, part);
}

// Where an extract's result is to be found: at this position in `value`.
typedef struct {
    Value *value;
    int count;
    int64_t at[MAX_RANK];
    const Type *part; // the result's
    int steps;        // the ops that have been looked through
} ElementPlace;

static bool ends_in(Context *ctx, const Type *whole, const Type *part) {
    if (!is_vector(whole) || whole->rank < part->rank) return whole == part;
    return vector_drop_front(ctx, whole, whole->rank - part->rank) == part;
}

// The place moves to `value`, and its first `dropped` positions give way to `added`.
static bool move_place(ElementPlace *place, Value *value, int dropped, Ints added) {
    place->value = value;
    memmove(place->at + added.count, place->at + dropped, (size_t)(place->count - dropped) * sizeof *place->at);
    for (int i = 0; i < added.count; i++) place->at[i] = added.at[i];
    place->count += added.count - dropped;
    return true;
}

// Passes the inserts of one kind that lie elsewhere, up to one that holds all of the part.
static bool look_through_inserts(Context *ctx, ElementPlace *place, const Op *insert) {
    for (int kind = insert->kind; place->steps < MAX_FOLDED_CHAIN; place->steps++) {
        Value *inserted = op_operand(insert, 0), *dest = op_operand(insert, 1);
        Ints offsets = kind == VECTOR_INSERT ? position_of(insert) : op_ints(insert, "offsets");
        int outer = dest->type->rank - inserted->type->rank;
        int64_t inner[MAX_RANK];
        bool is_elsewhere = false;
        for (int dim = 0; dim < place->count; dim++) {
            int64_t offset = dim < offsets.count ? offsets.at[dim] : 0;
            if (offset < 0) return false;
            inner[dim] = place->at[dim] - offset;
            is_elsewhere |= inner[dim] < 0 || inner[dim] >= (dim < outer ? 1 : inserted->type->shape[dim - outer]);
        }
        if (!is_elsewhere)
            return ends_in(ctx, inserted->type, place->part) &&
                   move_place(place, inserted, place->count, (Ints){inner + outer, place->count - outer});
        insert = defined_by(dest, kind);
        if (!insert) return kind == VECTOR_INSERT && move_place(place, dest, 0, (Ints){0});
    }
    return false;
}

static bool look_through_slice(ElementPlace *place, const Op *slice) {
    Ints offsets = op_ints(slice, "offsets");
    for (int dim = 0; dim < place->count && dim < offsets.count; dim++) place->at[dim] += offsets.at[dim];
    return move_place(place, op_operand(slice, 0), 0, (Ints){0});
}

static bool look_through_broadcast(ElementPlace *place, Value *source) {
    int added = place->value->type->rank - source->type->rank;
    for (int dim = added; dim < place->count; dim++)
        if (is_unit_dim(source->type, dim - added)) place->at[dim] = 0;
    return move_place(place, source, added, (Ints){0});
}

// A position in a scalable dimension would need vscale.
static bool look_through_shape_cast(ElementPlace *place, Value *source) {
    const Type *cast = place->value->type, *type = source->type;
    int count = type->rank - (cast->rank - place->count);
    if (cast->scalable & low_mask(place->count) || type->scalable & low_mask(count)) return false;
    int64_t position[MAX_RANK], linear = linear_position(cast, (Ints){place->at, place->count});
    for (int dim = count - 1; dim >= 0; dim--) {
        position[dim] = linear % type->shape[dim];
        linear /= type->shape[dim];
    }
    return move_place(place, source, place->count, (Ints){position, count});
}

static bool look_through_shuffle(ElementPlace *place, const Op *shuffle) {
    const Type *first = op_operand(shuffle, 0)->type;
    int64_t lane = op_ints(shuffle, "mask").at[place->at[0]];
    if (first->rank != 1 || lane == POISON_POSITION) return false;
    return move_place(place, op_operand(shuffle, lane >= first->lanes), 1,
                      INTS(lane >= first->lanes ? lane - first->lanes : lane));
}

// Moves the place back over the op that defines its value, if it can.
static bool look_through(Context *ctx, ElementPlace *place) {
    const Type *part = place->part;
    const Op *op = place->value->op;
    if (!op || !op->operand_count || place->value->type == part) return false;
    Value *source = op_operand(op, 0);
    Ints position = {place->at, place->count};
    switch (op->kind) {
    case VECTOR_EXTRACT:
        return has_known_position(op) && position_of(op).count + place->value->type->rank == source->type->rank &&
               move_place(place, source, 0, position_of(op));
    case VECTOR_INSERT:
    case VECTOR_INSERT_STRIDED_SLICE: return look_through_inserts(ctx, place, op);
    case VECTOR_EXTRACT_STRIDED_SLICE: return ends_in(ctx, source->type, part) && look_through_slice(place, op);
    case VECTOR_BROADCAST: return ends_in(ctx, source->type, part) && look_through_broadcast(place, source);
    case VECTOR_SHAPE_CAST: return ends_in(ctx, source->type, part) && look_through_shape_cast(place, source);
    case VECTOR_SHUFFLE: return look_through_shuffle(place, op);
    case VECTOR_FROM_ELEMENTS:
        if (is_vector(part)) return false;
        source = op_operand(op, (int)linear_position(place->value->type, position));
        return move_place(place, source, place->count, (Ints){0});
    default: return false;
    }
}

static Fold fold_extract_of_ops(Context *ctx, Op *op) {
    ElementPlace place = {.part = op_result(op, 0)->type};
    move_place(&place, op_operand(op, 0), 0, position_of(op));
    while (place.steps < MAX_FOLDED_CHAIN && look_through(ctx, &place)) place.steps++;
    if (place.value->type == place.part) return fold_to_value(place.value);
    if (place.value == op_operand(op, 0) || place.steps >= MAX_FOLDED_CHAIN) return NO_FOLD;
    use_set(&op->operands[0], place.value);
    set_position(ctx, op, (Ints){place.at, place.count});
    return FOLDED_IN_PLACE;
}

static bool extract_lane(const Op *op, int64_t lane, uint64_t *bits) {
    int64_t row = linear_position(op_operand(op, 0)->type, position_of(op));
    *bits = operand_lane(op, 0, row * op_result(op, 0)->type->lanes + lane);
    return true;
}

static Fold fold_extract(Context *ctx, Op *op) {
    Value *source = op_operand(op, 0);
    const Type *part = op_result(op, 0)->type;
    uint64_t bits;
    if (is_poison(source) || has_position(op, POISON_POSITION)) return FOLDED_TO_POISON;
    if (value_is_splat(source, &bits)) return fold_to_splat(ctx, op, bits);
    if (settle_position(ctx, op, source->type)) return FOLDED_IN_PLACE;
    if (position_of(op).count + part->rank != source->type->rank) return NO_FOLD;

    const Op *broadcast = defined_by(source, VECTOR_BROADCAST);
    if (broadcast && op_operand(broadcast, 0)->type == part) return fold_to_value(op_operand(broadcast, 0));
    if (!has_known_position(op)) return NO_FOLD;
    if (value_numbers(source) && source->type != part) return fold_by_lane(ctx, op, extract_lane);
    return fold_extract_of_ops(ctx, op);
}

// Insert

static bool verify_insert(Context *ctx, const Op *op) {
    const Type *dest = op_operand(op, 1)->type;
    if (!verify_position(ctx, op, dest)) return false;
    const Type *part = vector_drop_front(ctx, dest, position_of(op).count);
    return check_type(ctx, op, "the inserted value", op_operand(op, 0)->type, part);
}

static bool insert_lane(const Op *op, int64_t lane, uint64_t *bits) {
    int64_t size = op_operand(op, 0)->type->lanes, row = linear_position(op_operand(op, 1)->type, position_of(op));
    *bits = lane / size == row ? operand_lane(op, 0, lane % size) : operand_lane(op, 1, lane);
    return true;
}

static Fold fold_insert(Context *ctx, Op *op) {
    // Each insert of a chain makes a whole new constant, so the limit is lower than that of other folds.
    enum { MAX_LANES = 256 };
    Value *value = op_operand(op, 0), *dest = op_operand(op, 1);
    if (value->type == dest->type) return fold_to_value(value);
    if (has_position(op, POISON_POSITION)) return FOLDED_TO_POISON;
    if (settle_position(ctx, op, dest->type)) return FOLDED_IN_PLACE;
    return has_known_position(op) && dest->type->lanes <= MAX_LANES ? fold_by_lane(ctx, op, insert_lane) : NO_FOLD;
}

// All lanes as scalars

static bool check_element_count(Context *ctx, const Op *op, int count, const Type *vector) {
    return check_fixed(ctx, op, vector) && check_count(ctx, op, "elements", count, vector->lanes);
}

static bool verify_from_elements(Context *ctx, const Op *op) {
    return check_element_count(ctx, op, op->operand_count, op_result(op, 0)->type);
}

static bool element_lane(const Op *op, int64_t lane, uint64_t *bits) {
    *bits = operand_lane(op, (int)lane, 0);
    return true;
}

static Fold fold_from_elements(Context *ctx, Op *op) {
    const Op *split = defined_by(op_operand(op, 0), VECTOR_TO_ELEMENTS);
    if (!split || op_operand(split, 0)->type != op_result(op, 0)->type) return fold_by_lane(ctx, op, element_lane);
    for (int i = 0; i < op->operand_count; i++)
        if (op_operand(op, i) != op_result(split, i)) return NO_FOLD;
    return fold_to_value(op_operand(split, 0));
}

static void parse_to_elements(Parser *p) {
    enum { MAX_RESULTS = 1 << 20 };
    Loc loc = parser_loc(p);
    parse_format(p, "type(source)");
    const Type *source = slot_type(p, "source");
    if (source->lanes > MAX_RESULTS) parse_error(p, loc, "expected a vector of at most %d lanes", MAX_RESULTS);
    const Type **elements = NEW_ARRAY(parser_arena(p), const Type *, source->lanes);
    for (int i = 0; i < source->lanes; i++) elements[i] = source->element;
    set_types(p, "elements", (Types){elements, (int)source->lanes});
}

static void print_source_type(Printer *p, const Op *op) { print_format(p, op, " type(source)"); }

static bool verify_to_elements(Context *ctx, const Op *op) {
    return check_element_count(ctx, op, op->result_count, op_operand(op, 0)->type);
}

static Fold fold_to_elements(Context *ctx, Op *op) {
    const Op *source = op_operand(op, 0)->op;
    bool is_splat = source && source->kind == VECTOR_BROADCAST && !is_vector(op_operand(source, 0)->type);
    if (!is_splat && !defined_by(op_operand(op, 0), VECTOR_FROM_ELEMENTS)) return NO_FOLD;
    Fold *each = NEW_ARRAY(&ctx->arena, Fold, op->result_count);
    for (int i = 0; i < op->result_count; i++) each[i] = fold_to_value(op_operand(source, is_splat ? 0 : i));
    return (Fold){FOLD_EACH, .each = each};
}

const OpDef vector_element_ops[] = {
    {"vector.broadcast", VECTOR_BROADCAST, PURE, "%source -> %result: vector",
     "%source {attrs} : type(source) to type(result)", .verify = verify_broadcast, .fold = fold_broadcast},
    {"vector.extract", VECTOR_EXTRACT, PURE,
     "%source: vector, %dynamic_position*: index, #static_position: i64-array -> %result",
     "%source[mixed(dynamic_position, static_position)] {attrs} :", .verify = verify_extract, .parse = parse_extract,
     .print = print_extract, .fold = fold_extract},
    {"vector.insert", VECTOR_INSERT, PURE,
     "%value, %dest: vector, %dynamic_position*: index, #static_position: i64-array -> %result: type(dest)",
     "%value, %dest [mixed(dynamic_position, static_position)] {attrs} : type(value) into type(dest)",
     .verify = verify_insert, .fold = fold_insert},
    {"vector.from_elements", VECTOR_FROM_ELEMENTS, PURE, "%elements*: element(result) -> %result: vector",
     "%elements {attrs} : type(result)", .verify = verify_from_elements, .fold = fold_from_elements},
    {"vector.to_elements", VECTOR_TO_ELEMENTS, PURE, "%source: vector -> %elements*: element(source)",
     "%source {attrs} :", .verify = verify_to_elements, .parse = parse_to_elements, .print = print_source_type,
     .fold = fold_to_elements},
    {"vector.step", VECTOR_STEP, PURE, "-> %result: vector<_ x index>", "{attrs} : type(result)"},
    {"vector.vscale", VECTOR_VSCALE, PURE | NAMED_RESULTS, "-> %vscale: index", "{attrs}"},
    {0},
};
