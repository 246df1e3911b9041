// memref.atomic_rmw: one instruction where the target has it. Otherwise a loop tries until no other thread came
// between:
//
//   old = load p
//   again:  found = compare_swap p, old, old * x
//           if found != old:  old = found, and go again
#include "lower/memory/memref.h"
#include "lower/values/compute.h"

static AtomicKind atomic_kind(const Lowering *l) { return (AtomicKind)op_int(l->op, "kind"); }

static Val updated(Lowering *l, Val old) {
    Val value = named_operand(l, "value");
    if (atomic_kind(l) == ATOMIC_ASSIGN) return value;
    return combined(l, atomic_combining_kind(atomic_kind(l)), old, value);
}

static LirAccess access_at(Address place, const Type *type) {
    uint8_t size = (uint8_t)(width_of(type) / 8);
    return (LirAccess){
        .size = size, .alignment = size, .space = (uint8_t)place.space, .object = (uint16_t)place.object};
}

// NO_VAL if the target has no instruction for it.
static Val update_by_instruction(Lowering *l, Address place) {
    Val value = named_operand(l, "value");
    LirOp op = LIR_NOTHING;
    if (atomic_kind(l) == ATOMIC_ASSIGN)
        value = bits_of(l, value);
    else
        op = combining_op(atomic_combining_kind(atomic_kind(l)), value.type);
    bool fills_its_bytes = width_of(value.type) == container_of(width_of(value.type));
    if (!fills_its_bytes || !target_has(l, LIR_ATOMIC, LIR_TYPE(FORM_SCALAR, lane_of(value.type)), op)) return NO_VAL;

    LirInst atomic = {LIR_ATOMIC, scalar_layout(value.type).type,
                      LIR_ARGS(pointer_of(l, place), register_of(l, value, EXTEND_NONE)), .imm = op,
                      .access = access_at(place, value.type)};
    return retyped(l, val_of_register(l, value.type, emit(l, atomic)), result_type(l));
}

// The narrowest integer that holds an element, and that the target can compare and swap.
static const Type *swapped_type(Lowering *l) {
    int width = container_of(width_of(result_type(l)));
    while (!target_has(l, LIR_COMPARE_SWAP, LIR_TYPE(FORM_SCALAR, int_lane(width)), 0)) {
        if (width == 64) lower_fail(l, "cannot be compiled: %s has no instruction for it", l->target->name);
        width *= 2;
    }
    return integer_type(l->ctx, width);
}

static Val element_in(Lowering *l, Val unit, Val at) {
    const Type *type = result_type(l);
    Val lowered = APPLY(l, LIR_LSHR, unit, at);
    return retyped(l, resized(l, lowered, with_ints(l, type, width_of(type)), EXTEND_NONE), type);
}

static Val placed_in(Lowering *l, const Type *unit, Val element, Val at) {
    return APPLY(l, LIR_SHL, resized(l, bits_of(l, element), unit, EXTEND_ZERO), at);
}

static Val with_element_updated(Lowering *l, Val unit, Val at) {
    Val element = placed_in(l, unit.type, updated(l, element_in(l, unit, at)), at);
    Val own_bits = APPLY(l, LIR_SHL, constant_val(l, unit.type, low_mask(width_of(result_type(l)))), at);
    Val neighbours = APPLY(l, LIR_AND, unit, inverted(l, own_bits));
    return APPLY(l, LIR_OR, neighbours, element);
}

// An element that is too narrow to be swapped alone is swapped with its neighbours, in the aligned unit around it.
static Val update_in_loop(Lowering *l, Address place) {
    const Type *unit = swapped_type(l);
    int64_t unit_size = dense_bytes(unit);
    LirValue pointer = pointer_of(l, place);
    LirValue byte_in_unit = word_op(l, LIR_AND, pointer, word(l, unit_size - dense_bytes(result_type(l))));
    Val at = resized(l, val_of_index(l, word_times(l, byte_in_unit, 8)), unit, EXTEND_NONE);
    Address start = {word_sub(l, pointer, byte_in_unit), .alignment = (int)unit_size, .object = place.object,
                     .space = place.space, .is_volatile = true};

    Label again = {0};
    Label done = {0};
    jump(l, &again, VALS(load_dense(l, unit, start)));
    Val old = enter_loop(l, &again).at[0];
    Val wanted = with_element_updated(l, old, at);
    LirInst swap = {LIR_COMPARE_SWAP, scalar_layout(unit).type,
                    LIR_ARGS(start.base, register_of(l, old, EXTEND_ZERO), register_of(l, wanted, EXTEND_NONE)),
                    .access = access_at(start, unit)};
    Val found = val_of_register(l, unit, emit(l, swap));
    branch(l, condition_of(l, compared(l, LIR_NE, found, old)), &again, VALS(found), &done, VALS(found));
    return element_in(l, enter_loop(l, &done).at[0], at);
}

static Val update_atomically(Lowering *l, Address place) {
    Val old = update_by_instruction(l, place);
    return old.type ? old : update_in_loop(l, place);
}

static Val update_plainly(Lowering *l, Address place) {
    Val old = load_value(l, result_type(l), place);
    store_value(l, updated(l, old), place);
    return old;
}

// What a kernel is given, and what has a symbol, lies in no stack.
static bool may_be_in_gpu_stack(Lowering *l, Val memref) {
    if (!l->target->has_memory_spaces || space_of(l, memref.type) != SPACE_GENERIC) return false;
    const LirFunction *fn = l->builder.fn;
    const LirInst *start = lir_inst(fn, memref.memref->aligned);
    bool is_given_to_kernel = start->op == LIR_PARAM && start->block == 0 && fn->symbol->is_kernel;
    return !is_given_to_kernel && start->op != LIR_ADDRESS;
}

// A GPU has no atomic instructions for a thread's stack, and needs none: no other thread can reach it.
static Val update(Lowering *l) {
    Val memref = named_operand(l, "base");
    Address place = element_address(l, memref, words_of_uses(l, op_group(l->op, "indices")).at);
    if (place.space == SPACE_CONSTANT) lower_fail(l, "cannot be compiled: constant memory cannot be written");
    if (!may_be_in_gpu_stack(l, memref)) return update_atomically(l, place);

    LirValue pointer = pointer_of(l, place);
    Fork fork = begin_fork(l, emit(l, (LirInst){LIR_IS_IN_STACK, LIR_I32, LIR_ARGS(pointer)}));
    else_fork(l, &fork, VALS(update_plainly(l, place)));
    return end_fork(l, &fork, VALS(update_atomically(l, place))).at[0];
}

bool lower_atomic(Lowering *l, int kind) { return kind == MEMREF_ATOMIC_RMW && set_result(l, update(l)); }
