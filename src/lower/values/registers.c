// Layouts, constants and scalars, for fixed and scalable values alike.
#include "lower/values/registers.h"

Layout scalar_layout(const Type *type) {
    LirLane lane = lane_of(type);
    return (Layout){LIR_TYPE(FORM_SCALAR, lane < LANE_I32 ? LANE_I32 : lane), 1};
}

Layout layout_for(Lowering *l, const Type *type, int container) {
    container = (int)max64(container, container_of(width_of(type)));
    if (type->scalable) return scalable_layout(l, type, container);
    LirLane lane = has_float_lanes(type) ? lane_of(type) : int_lane(container);
    int per_register = 8 * l->target->vector_bytes / lane_bits(lane);
    if (per_register > 1 && lane_count(type) > 1) return (Layout){LIR_TYPE(FORM_VECTOR, lane), per_register};
    return lane == LANE_I64 ? (Layout){LIR_I64, 1} : scalar_layout(type);
}

Layout condition_layout(Layout layout) {
    if (layout.type.form == FORM_SCALAR) return (Layout){LIR_I32, 1};
    LirLane lane = int_lane((int)min64(64, 128 / layout.per_register));
    if (layout.type.form != FORM_VECTOR) return (Layout){LIR_TYPE(FORM_PREDICATE, lane), layout.per_register};
    return (Layout){LIR_TYPE(FORM_VECTOR, int_lane(lane_bits(layout.type.lane))), layout.per_register};
}

const LirValue *registers_of(Lowering *l, Val val, Layout layout, Extension wanted) {
    return val.type->scalable ? scalable_registers(l, val, layout, wanted) : fixed_registers(l, val, layout, wanted);
}

Val val_of_registers(Lowering *l, const Type *type, Layout layout, const LirValue *registers, Extension known) {
    if (type->scalable) return val_of_scalable(l, type, layout, registers);
    Val val = new_lanes(l, type);
    int container = lane_bits(layout.type.lane);
    int width = known ? container : width_of(type);
    for (int i = 0, count = lane_count(type); i < count; registers++)
        for (int at = 0; at < layout.per_register && i < count; at++)
            val.lanes[i++] = (Lane){*registers, (uint8_t)(at * container), (uint8_t)width, known};
    return val;
}

LirValue register_of(Lowering *l, Val scalar, Extension wanted) {
    return fixed_registers(l, scalar, scalar_layout(scalar.type), wanted)[0];
}

LirValue word_of(Lowering *l, Val scalar, Extension wanted) {
    return fixed_registers(l, scalar, (Layout){LIR_I64, 1}, wanted)[0];
}

Val val_of_register(Lowering *l, const Type *type, LirValue value) {
    return val_of_registers(l, type, scalar_layout(type), &value, EXTEND_NONE);
}

Val val_of_condition(Lowering *l, LirValue condition) {
    return val_of_registers(l, l->i1, (Layout){LIR_I32, 1}, &condition, EXTEND_ZERO);
}

Layout resting_layout(Lowering *l, const Type *type) {
    Layout layout = tightest_layout(l, type);
    return type->scalable && has_bools(type) ? condition_layout(layout) : layout;
}

static Val repeated_register(Lowering *l, const Type *type, Layout layout, LirValue value) {
    int count = register_count(type, layout);
    LirValue *registers = NEW_ARRAY(l->arena, LirValue, count);
    for (int i = 0; i < count; i++) registers[i] = value;
    return val_of_scalable(l, type, layout, registers);
}

static Lane constant_lane(Lowering *l, const Type *type, uint64_t bits) {
    int width = width_of(type);
    return (Lane){lir_constant(&l->builder, scalar_layout(type).type, zero_extend(bits, width)), 0, (uint8_t)width};
}

Val constant_val(Lowering *l, const Type *type, uint64_t bits) {
    if (type->scalable) {
        Layout layout = resting_layout(l, type);
        return repeated_register(l, type, layout, lir_constant(&l->builder, layout.type, bits));
    }
    Val val = new_lanes(l, type);
    Lane lane = constant_lane(l, type, bits);
    for (int i = 0, count = lane_count(type); i < count; i++) val.lanes[i] = lane;
    return val;
}

Val float_val(Lowering *l, const Type *type, double number) {
    return constant_val(l, type, float_from_double(scalar_of(type)->format, number));
}

Val undefined_val(Lowering *l, const Type *type) {
    if (!type->scalable) return new_lanes(l, type);
    Layout layout = resting_layout(l, type);
    return repeated_register(l, type, layout, lir_undefined(&l->builder, layout.type));
}

Val val_of_attr(Lowering *l, const Type *type, const Attr *attr) {
    if (attr->kind != ATTR_DENSE || attr->splat) return constant_val(l, type, attr_lane(attr, 0));
    if (type->scalable) lower_fail(l, "cannot be compiled: a scalable constant must have one value in every lane");
    Val val = new_lanes(l, type);
    for (int i = 0, count = lane_count(type); i < count; i++) val.lanes[i] = constant_lane(l, type, attr_lane(attr, i));
    return val;
}

Val retyped(Lowering *l, Val val, const Type *type) {
    if (type->scalable) val = repacked_for(l, val, type);
    val.type = type;
    return val;
}
