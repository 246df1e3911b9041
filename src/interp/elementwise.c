// Ops whose every lane is worked out by itself: constants, arithmetic, selection and affine maps.
#include "dialect/twins.h"
#include "interp/scalar.h"
#include "ir/resource.h"

bool is_readable_constant(const Machine *m, const Op *op) {
    if (op_meaning(op) != ARITH_CONSTANT && op->kind != LLVM_CONSTANT) return false;
    const Attr *value = with_resource_read(m->ctx, op_attr(op, "value"));
    if (value->kind == ATTR_OPAQUE || !has_bits(scalar_of(value->type))) return false;
    return value->kind != ATTR_DENSE || value->splat || value->type->lanes == lane_count(m, result_type(op));
}

// The integers of an llvm.mlir.constant may be written at another width than its result's.
void read_constant(const Machine *m, const Op *op, LaneValue *lanes) {
    const Attr *value = with_resource_read(m->ctx, op_attr(op, "value"));
    const Type *written = scalar_of(value->type);
    bool is_signed = written->signedness != UNSIGNED && written->width > 1;
    for (int64_t i = lane_count(m, result_type(op)); i--;) {
        uint64_t bits = attr_lane(value, i);
        if (is_signed) bits = (uint64_t)sign_extend(bits, written->width);
        lanes[i] = (LaneValue){zero_extend(bits, scalar_of(result_type(op))->width)};
    }
}

static void run_constant(Machine *m, const Op *op) {
    if (is_shared(op_result(op, 0))) return;
    if (!is_readable_constant(m, op)) refuse(m, "cannot run: its value is " UNREADABLE_VALUE);
    read_constant(m, op, result_lanes(m, op));
}

static void run_poison(Machine *m, const Op *op) { fill_result(m, op, POISON_LANE); }
static void run_undef(Machine *m, const Op *op) { fill_result(m, op, (LaneValue){.doubts = UNDEFINED}); }
static void run_zero(Machine *m, const Op *op) { fill_result(m, op, (LaneValue){0}); }
static void run_vscale(Machine *m, const Op *op) { fill_result(m, op, (LaneValue){(uint64_t)m->vscale}); }

static void run_step(Machine *m, const Op *op) {
    LaneValue *result = result_lanes(m, op);
    const Type *type = result_type(op);
    for (int64_t i = lane_count(m, type); i--;) result[i] = (LaneValue){zero_extend((uint64_t)i, type->element->width)};
}

static void run_formula(Machine *m, const Op *op) {
    if (result_type(op)->kind == TYPE_MEMREF) refuse(m, "cannot run on memrefs");
    const LaneValue *operands[3] = {0};
    for (int i = 0; i < op->operand_count; i++) operands[i] = operand_lanes(m, op, i);
    Calculation *calculations = op_calculations(m, op);
    for (int i = 0; i < op->result_count; i++)
        calculate_lanes(&calculations[i], lane_count(m, result_type(op)), operands, lanes_of(m, op_result(op, i)));
}

static LaneValue converted(Machine *m, LaneValue lane, const Type *from, const Type *to, int64_t rounding) {
    Calculation conversion = plain_calculation(m, ARITH_TRUNCF, from, to); // which widens too
    conversion.mode = rounding;
    return calculate(&conversion, lane, (LaneValue){0});
}

// A scale of 16 bits or more gives only its exponent. The product or quotient is made in the wider of the two types.
static void run_scaling(Machine *m, const Op *op) {
    const Type *from = scalar_of(operand_type(op, 0)), *given = scalar_of(operand_type(op, 1));
    const Type *to = scalar_of(result_type(op)), *power = float_type(m->ctx, FLOAT_E8M0);
    if (given != power && has_small_floats(given))
        refuse(m, "cannot run: its scale must be f8E8M0FNU, or have 16 bits or more; use arith.extf and mulf or divf");
    bool widens = op->kind == ARITH_SCALING_EXTF;
    const Type *wide = widens ? to : from;
    Calculation scaling = plain_calculation(m, widens ? ARITH_MULF : ARITH_DIVF, wide, wide);
    int64_t rounding = widens ? ROUND_NEAREST_EVEN : op_int(op, "roundingmode");

    for (int64_t i = lane_count(m, result_type(op)); i--;) {
        LaneValue exponent = converted(m, operand_lanes(m, op, 1)[i], given, power, ROUND_TO_ZERO);
        LaneValue scale = converted(m, exponent, power, wide, ROUND_NEAREST_EVEN);
        LaneValue source = converted(m, operand_lanes(m, op, 0)[i], from, wide, ROUND_NEAREST_EVEN);
        result_lanes(m, op)[i] = converted(m, calculate(&scaling, source, scale), wide, to, rounding);
    }
}

// Poison in the operand that is not chosen does no harm.
static void run_select(Machine *m, const Op *op) {
    const LaneValue *condition = operand_lanes(m, op, 0),
                    *choices[] = {operand_lanes(m, op, 2), operand_lanes(m, op, 1)};
    const Type *type = result_type(op);
    LaneValue *result = result_lanes(m, op);
    if (type->kind == TYPE_MEMREF) {
        copy_value(m, result, choices[condition->bits], type);
        add_doubts(result, condition->doubts);
        return;
    }
    for (int64_t i = lane_count(m, type); i--;) {
        LaneValue chooser = condition[is_vector(operand_type(op, 0)) ? i : 0];
        result[i] = choices[chooser.bits][i];
        add_doubts(&result[i], chooser.doubts);
    }
}

static LaneValue evaluate(Machine *m, const AffineMap *map, const AffineExpr *expr, Uses operands) {
    if (expr->kind == AFFINE_EXPR_CONSTANT) return (LaneValue){(uint64_t)expr->value};
    if (expr->kind == AFFINE_EXPR_DIM) return *lanes_of(m, operands.at[expr->value].value);
    if (expr->kind == AFFINE_EXPR_SYMBOL) return *lanes_of(m, operands.at[map->dim_count + expr->value].value);

    LaneValue left = evaluate(m, map, expr->left, operands), right = evaluate(m, map, expr->right, operands);
    unsigned doubts = left.doubts | right.doubts;
    if (expr->kind == AFFINE_EXPR_ADD) return (LaneValue){left.bits + right.bits, doubts};
    if (expr->kind == AFFINE_EXPR_MUL) return (LaneValue){left.bits * right.bits, doubts};

    int64_t dividend = (int64_t)left.bits, divisor = (int64_t)decisive_bits(m, right, "a divisor");
    if (divisor <= 0)
        fault(m, "divides %lld by %lld, but an affine divisor must be positive", (long long)dividend,
              (long long)divisor);
    int64_t quotient = dividend / divisor, remainder = dividend % divisor;
    switch (expr->kind) {
    case AFFINE_EXPR_MOD: return (LaneValue){(uint64_t)(remainder < 0 ? remainder + divisor : remainder), doubts};
    case AFFINE_EXPR_FLOORDIV: return (LaneValue){(uint64_t)(quotient - (remainder < 0)), doubts};
    default: return (LaneValue){(uint64_t)(quotient + (remainder > 0)), doubts};
    }
}

LaneValue evaluate_affine(Machine *m, const AffineMap *map, int result, Uses operands) {
    return evaluate(m, map, map->results.at[result], operands);
}

LaneValue evaluate_affine_extreme(Machine *m, const AffineMap *map, Uses operands, bool greatest) {
    int64_t extreme = greatest ? INT64_MIN : INT64_MAX;
    unsigned doubts = 0;
    for (int i = 0; i < map->results.count; i++) {
        LaneValue lane = evaluate_affine(m, map, i, operands);
        extreme = (greatest ? max64 : min64)(extreme, (int64_t)lane.bits);
        doubts |= lane.doubts;
    }
    return (LaneValue){(uint64_t)extreme, doubts};
}

static void run_affine_map(Machine *m, const Op *op) {
    *result_lanes(m, op) =
        evaluate_affine_extreme(m, op_attr(op, "map")->map, op_all_operands(op), op->kind == AFFINE_MAX);
}

Meaning *elementwise_meaning(OpKind kind) {
    switch (kind) {
    case ARITH_CONSTANT:
    case LLVM_CONSTANT: return run_constant;
    case UB_POISON:
    case LLVM_POISON: return run_poison;
    case LLVM_UNDEF: return run_undef;
    case LLVM_ZERO: return run_zero;
    case VECTOR_VSCALE: return run_vscale;
    case VECTOR_STEP:
    case LLVM_STEPVECTOR: return run_step;
    case ARITH_SELECT: return run_select;
    case ARITH_SCALING_EXTF:
    case ARITH_SCALING_TRUNCF: return run_scaling;
    case AFFINE_APPLY:
    case AFFINE_MIN:
    case AFFINE_MAX: return run_affine_map;
    default: return formula_of(kind) ? run_formula : NULL;
    }
}
