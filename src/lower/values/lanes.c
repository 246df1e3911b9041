// Lane maps into registers. Lanes are extended where they lie if that takes fewer instructions, and are then gathered
// with one LIR_LANES for each register, which costs nothing if they are in place.
#include "lir/analysis/facts.h"
#include "lower/values/compute.h"

typedef Span(Lane) Lanes;

Val new_lanes(const Lowering *l, const Type *type) {
    return (Val){type, .lanes = NEW_ARRAY(l->arena, Lane, lane_count(type))};
}

static Lanes copy_lanes(Lowering *l, Val val) {
    int count = lane_count(val.type);
    return (Lanes){COPY_ARRAY(l->arena, Lane, val.lanes, count), count};
}

static bool is_in_place(const Lowering *l, Lanes lanes, LirType type, int container) {
    LirValue value = lanes.at[0].value;
    for (int i = 0; i < lanes.count; i++)
        if (lanes.at[i].value != value || lanes.at[i].at != i * container) return false;
    const LirInst *inst = lir_inst(l->builder.fn, value);
    return value && lir_same_file(l->target, inst->type, type) &&
           (inst->op != LIR_CONST || lir_same_type(inst->type, type));
}

// A register with the low `size` bytes of each of these lanes, `container` bits apart. They must start on bytes.
static LirValue gather(Lowering *l, Lanes lanes, LirType type, int container, int size) {
    if (is_in_place(l, lanes, type, container)) return lanes.at[0].value;
    LirByte bytes[MAX_VECTOR_BYTES] = {0};
    int step = container / 8;
    for (int i = 0; i < lanes.count; i++)
        for (int byte = 0; byte < size; byte++)
            bytes[i * step + byte] = (LirByte){lanes.at[i].value, lanes.at[i].at / 8 + byte};
    return lir_lanes(&l->builder, type, bytes);
}

static Lanes register_share(Lanes lanes, int first, int per_register) {
    return (Lanes){lanes.at + first, (int)min64(per_register, lanes.count - first)};
}

// Moves lanes of one width into vectors, in order, `container` bits apart.
static void line_up(Lowering *l, Lanes lanes, int container) {
    int per_register = 8 * l->target->vector_bytes / container;
    int size = (lanes.at[0].width + 7) / 8;
    for (int first = 0; first < lanes.count; first += per_register) {
        Lanes share = register_share(lanes, first, per_register);
        LirValue vector = gather(l, share, LIR_TYPE(FORM_VECTOR, int_lane(container)), container, size);
        for (int i = 0; i < share.count; i++) {
            share.at[i].value = vector;
            share.at[i].at = (uint8_t)(i * container);
        }
    }
}

// Extends the lane over its container, and with it all that lie alike in its vector.
static Lane extend_in_vector(Lowering *l, Lane lane, int container) {
    LirType type = LIR_TYPE(FORM_VECTOR, int_lane(container));
    int below = lane.at % container;
    int above = container - below - lane.width;
    LirValue value = lane.value;
    if (lane.extension == EXTEND_SIGN) {
        value = emit_with_constant(l, LIR_SHL, type, value, (uint64_t)above);
        value = emit_with_constant(l, LIR_ASHR, type, value, (uint64_t)(container - lane.width));
    } else {
        value = emit_with_constant(l, LIR_LSHR, type, value, (uint64_t)below);
        if (above) value = emit_with_constant(l, LIR_AND, type, value, low_mask(lane.width));
    }
    return (Lane){value, (uint8_t)(lane.at - below), (uint8_t)container, lane.extension};
}

static Lane extend_alone(Lowering *l, Lane lane, int container) {
    LirType type = container > 32 ? LIR_I64 : LIR_I32;
    LirOp op = lane.extension == EXTEND_SIGN ? LIR_SFIELD : LIR_UFIELD;
    LirValue value =
        emit(l, (LirInst){op, type, LIR_ARGS(lane.value), .imm = lane.width, .picks = &(LirPick){0, lane.at}});
    return (Lane){value, 0, (uint8_t)lane_bits(type.lane), lane.extension};
}

// Doubles lanes that are lined up and fill their containers.
static void widen(Lowering *l, Lanes lanes) {
    int width = lanes.at[0].width;
    int half = 4 * l->target->vector_bytes;
    LirOp op = lanes.at[0].extension == EXTEND_SIGN ? LIR_SWIDEN : LIR_UWIDEN;
    LirType type = LIR_TYPE(FORM_VECTOR, int_lane(2 * width));
    LirValue wide = 0;
    for (Lane *lane = lanes.at; lane < lanes.at + lanes.count; lane++) {
        if (lane->at % half == 0)
            wide = emit(l, (LirInst){op, type, int_lane(width), LIR_ARGS(lane->value), .imm = lane->at / half});
        *lane = (Lane){wide, (uint8_t)(lane->at % half * 2), (uint8_t)(2 * width), lane->extension};
    }
}

// Neighbours that share a byte each take a copy of it, and shift their own bits to the top. Where a byte has four lanes
// or eight, that takes fewer instructions than extending them place by place and then weaving them together.
static void extend_to_own_bytes(Lowering *l, Lanes lanes) {
    const Type *type = flat_type(l, lanes.count, false, integer_type(l->ctx, 8));
    Lane model = lanes.at[0];
    Val bytes = new_lanes(l, type);
    Val distances = new_lanes(l, type);
    for (int i = 0; i < lanes.count; i++) {
        int below = lanes.at[i].at % 8;
        bytes.lanes[i] = (Lane){lanes.at[i].value, (uint8_t)(lanes.at[i].at - below), 8};
        distances.lanes[i] = *constant_val(l, type->element, (uint64_t)(8 - below - model.width)).lanes;
    }
    Val raised = APPLY(l, LIR_SHL, bytes, distances);
    Val fields = apply_constant(l, model.extension == EXTEND_SIGN ? LIR_ASHR : LIR_LSHR, raised, 8U - model.width);
    for (int i = 0; i < lanes.count; i++)
        lanes.at[i] = (Lane){fields.lanes[i].value, fields.lanes[i].at, 8, model.extension};
}

static bool shares_bytes_in_order(Lanes lanes) {
    enum { LEAST_LANES = 8 };
    return lanes.at[0].width <= 2 && lanes.count >= LEAST_LANES && lanes.at[0].at % 8 != lanes.at[1].at % 8;
}

// The low halves of lanes get their signs where they lie with two shifts. Lining them up and widening them takes no
// more, and the widening can go into a product or a sum. But shifts that change nothing are folded away.
static bool are_better_widened(const Lowering *l, Lane lane, int container) {
    if (lane.extension != EXTEND_SIGN || 2 * lane.width != container || lane.width < 8) return false;
    IntFacts whole = lir_facts_of_all(l->builder.fn, lane.value, LIR_TYPE(FORM_VECTOR, int_lane(container)));
    return !facts_fit(whole, lane.width, true);
}

// Extends lanes of one width and extension, which lie in vectors.
static void extend_alike(Lowering *l, Lanes lanes, int container) {
    int offsets = 0;
    bool have_room = true; // as lanes do that were truncated
    for (int i = 0; i < lanes.count; i++) {
        offsets |= lanes.at[i].at;
        have_room &= lanes.at[i].at == i * container % (8 * l->target->vector_bytes);
    }
    bool fill_registers = lanes.count * container > 8 * l->target->vector_bytes;
    have_room = have_room && !(fill_registers && are_better_widened(l, lanes.at[0], container));
    int width = lanes.at[0].width;
    int first_container = have_room ? container : container_of(width);
    if (!have_room && shares_bytes_in_order(lanes)) {
        extend_to_own_bytes(l, lanes);
    } else if (width < first_container) {
        if (offsets % first_container == 0) line_up(l, lanes, first_container);
        for (int i = 0; i < lanes.count; i++) lanes.at[i] = extend_in_vector(l, lanes.at[i], first_container);
    }
    if (first_container < container) line_up(l, lanes, first_container);
    while (lanes.at[0].width < container) widen(l, lanes);
}

static bool is_short(Lane lane, int width) { return lane.value && (lane.width < width || lane.at % 8); }

static bool are_alike(Lane a, Lane b) { return a.width == b.width && a.extension == b.extension; }

// Makes each lane start on a byte and have at least `width` bits.
static void extend_lanes(Lowering *l, Lanes lanes, int width, bool in_vectors) {
    int container = container_of(width);
    int first = 0;
    while (first < lanes.count && !is_short(lanes.at[first], width)) first++;
    if (first == lanes.count) return;

    in_vectors = in_vectors && l->target->has_integer_vectors;
    for (Lane *lane = lanes.at + first; lane < lanes.at + lanes.count; lane++) {
        if (!is_short(*lane, width)) continue;
        if (!lane->extension) lane->extension = EXTEND_ZERO;
        const LirInst *source = lir_inst(l->builder.fn, lane->value);
        bool is_bits_of_scalar =
            lir_is_int_scalar(source->type) && (lane->at % 8 || lane->width != container_of(lane->width));
        if (!in_vectors || source->op == LIR_CONST || is_bits_of_scalar) *lane = extend_alone(l, *lane, container);
    }
    Lanes alike = {NEW_ARRAY(l->arena, Lane, lanes.count)};
    for (; first < lanes.count; first++) {
        Lane model = lanes.at[first];
        if (!is_short(model, width)) continue;
        alike.count = 0;
        for (int i = first; i < lanes.count; i++)
            if (is_short(lanes.at[i], width) && are_alike(lanes.at[i], model)) alike.at[alike.count++] = lanes.at[i];
        extend_alike(l, alike, container);
        for (int i = first, next = 0; i < lanes.count; i++)
            if (is_short(lanes.at[i], width) && are_alike(lanes.at[i], model)) lanes.at[i] = alike.at[next++];
    }
}

// Makes lanes of `width` bits stand for their value under this extension.
static void reinterpret(Lowering *l, Lanes lanes, int width, Extension extension, bool in_vectors) {
    for (int i = 0; i < lanes.count && extension == EXTEND_ZERO; i++)
        if (lanes.at[i].value && lanes.at[i].extension == EXTEND_SIGN && lanes.at[i].width < width)
            extend_lanes(l, lanes, width, in_vectors);
    for (Lane *lane = lanes.at; lane < lanes.at + lanes.count; lane++) {
        if (lane->extension == extension || lane->width < width) continue;
        lane->width = (uint8_t)width;
        lane->extension = extension;
    }
}

LirValue *fixed_registers(Lowering *l, Val val, Layout layout, Extension wanted) {
    int width = width_of(val.type);
    int container = lane_bits(layout.type.lane);
    bool in_vectors = layout.type.form == FORM_VECTOR;
    bool must_extend = wanted && width < container;
    Lanes lanes = {val.lanes, lane_count(val.type)};
    bool is_ready = !must_extend;
    for (int i = 0; i < lanes.count; i++) is_ready &= !is_short(lanes.at[i], width);
    if (!is_ready) {
        lanes = copy_lanes(l, val);
        if (must_extend) reinterpret(l, lanes, width, wanted, in_vectors);
        extend_lanes(l, lanes, must_extend ? container : width, in_vectors);
    }
    int count = register_count(val.type, layout);
    int size = must_extend ? container / 8 : (width + 7) / 8;
    LirValue *registers = arena_take(l->arena, (size_t)count * sizeof *registers);
    for (int i = 0; i < count; i++)
        registers[i] = gather(l, register_share(lanes, i * layout.per_register, layout.per_register), layout.type,
                              container, size);
    return registers;
}

Val resize_lanes(Lowering *l, Val val, const Type *type, Extension extension) {
    int from = width_of(val.type);
    int to = width_of(type);
    Lanes lanes = copy_lanes(l, val);
    if (to > from) reinterpret(l, lanes, from, extension, lanes.count > 1);
    for (Lane *lane = lanes.at; to < from && lane < lanes.at + lanes.count; lane++)
        if (lane->width >= to) *lane = (Lane){lane->value, lane->at, (uint8_t)to};
    return (Val){type, .lanes = lanes.at};
}

Val settled(Lowering *l, Val val) {
    int width = width_of(val.type);
    if (val.type->scalable || width < 16 || !l->target->has_integer_vectors) return val;
    Lanes lanes = copy_lanes(l, val);
    int half = container_of(width) / 2;
    extend_lanes(l, lanes, half, lanes.count > 1);
    for (int i = 0; i < lanes.count; i++) // a scalar is extended all the way at once
        if (val.lanes[i].width < half && lanes.at[i].value) lanes.at[i].width = (uint8_t)half;
    return (Val){val.type, .lanes = lanes.at};
}

// The `width` bits from bit `first` of a row of lanes, if one register has them together.
static bool find_together(Lanes lanes, int lane_width, int first, int width, Lane *found) {
    const Lane *lane = &lanes.at[first / lane_width];
    int skipped = first % lane_width;
    int at = lane->at + skipped;
    bool is_well_placed = at % container_of(width) == 0 || at % 8 + width <= 8;
    if (first + width > lanes.count * lane_width || !is_well_placed) return false;
    for (int i = 1; i * lane_width < skipped + width; i++)
        if (lane[i].value != lane->value || (lane->value && lane[i].at != lane->at + i * lane_width)) return false;
    *found = (Lane){lane->value, (uint8_t)at, (uint8_t)width};
    return true;
}

// The same bits by the way that is always right: each piece is shifted into place in a scalar.
static Lane join_pieces(Lowering *l, Lanes lanes, int lane_width, int first, int width) {
    LirType type = width > 32 || lane_width > 32 ? LIR_I64 : LIR_I32;
    LirValue joined = lir_constant(&l->builder, type, 0);
    for (int i = first / lane_width; i < lanes.count && i * lane_width < first + width; i++) {
        if (!lanes.at[i].value) continue;
        Lane piece = {lanes.at[i].value, lanes.at[i].at, (uint8_t)lane_width, EXTEND_ZERO};
        int shift = i * lane_width - first;
        LirValue bits = extend_alone(l, piece, lane_bits(type.lane)).value;
        if (shift < 0) bits = emit_with_constant(l, LIR_LSHR, type, bits, (uint64_t)-shift);
        if (shift > 0) bits = emit_with_constant(l, LIR_SHL, type, bits, (uint64_t)shift);
        joined = emit_binary(l, LIR_OR, type, joined, bits);
    }
    return (Lane){joined, 0, (uint8_t)width};
}

// Lanes of whole bytes that lie apart are joined into wider ones by a shuffle.
static Val join_bytes(Lowering *l, Lanes lanes, int lane_width, const Type *type) {
    Layout layout = tightest_layout(l, type);
    int count = register_count(type, layout);
    int per_register = layout.per_register * width_of(type) / lane_width;
    LirValue *registers = NEW_ARRAY(l->arena, LirValue, count);
    for (int i = 0; i < count; i++) {
        Lanes share = register_share(lanes, i * per_register, per_register);
        registers[i] = gather(l, share, layout.type, lane_width, lane_width / 8);
    }
    return val_of_registers(l, type, layout, registers, EXTEND_NONE);
}

// Lanes of two or four bits that lie apart are joined into bytes, a vector of them at a time.
static Val join_into_bytes(Lowering *l, Val val) {
    int width = width_of(val.type);
    int per_byte = 8 / width;
    const Type *type = flat_type(l, lane_count(val.type) / per_byte, false, integer_type(l->ctx, 8));
    Val bytes = constant_val(l, type, 0);
    Val part = new_lanes(l, with_ints(l, type, width));
    for (int place = 0; place < per_byte; place++) {
        for (int i = 0; i < lane_count(type); i++) part.lanes[i] = val.lanes[i * per_byte + place];
        Val wide = resize_lanes(l, part, type, EXTEND_ZERO);
        bytes = APPLY(l, LIR_OR, bytes, apply_constant(l, LIR_SHL, wide, (uint64_t)place * (uint64_t)width));
    }
    return bytes;
}

Val recut_lanes(Lowering *l, Val val, const Type *type) {
    int from = width_of(val.type);
    int to = width_of(type);
    int count = lane_count(type);
    Lanes lanes = copy_lanes(l, val);
    for (int i = 0; i < lanes.count; i++)
        if (lanes.at[i].value && lanes.at[i].width < from) extend_lanes(l, lanes, from, lanes.count > 1);

    Val result = new_lanes(l, type);
    bool is_shuffle = from == container_of(from) && to == container_of(to) && count * to == lanes.count * from;
    bool fills_bytes = (from == 2 || from == 4) && to == container_of(to) && count * to == lanes.count * from;
    for (int i = 0; i < count; i++) {
        if (find_together(lanes, from, i * to, to, &result.lanes[i])) continue;
        if (is_shuffle) return join_bytes(l, lanes, from, type);
        if (fills_bytes) return recut_lanes(l, join_into_bytes(l, val), type);
        result.lanes[i] = join_pieces(l, lanes, from, i * to, to);
    }
    return result;
}
