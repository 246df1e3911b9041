// The calling convention, AAPCS64. The allocator hands out the argument registers in order, so what is left to do here
// is the overflow: a ninth integer or a ninth vector goes on the stack. An SVE register that finds none free goes to
// the caller's memory instead, and a pointer to it is passed like any integer.
#include "aarch64/select/select.h"

typedef struct {
    int taken[CLASS_COUNT]; // registers
    int64_t stack;          // bytes
    bool packs;             // those on the stack
    bool only_on_stack;     // the rest, as they are unnamed
} A64Arguments;

static bool takes_register(A64Arguments *arguments, LirType type) {
    RegisterClass class = register_class(type);
    int available = class == CLASS_PREDICATE ? ARGUMENT_PREDICATES : ARGUMENT_REGISTERS;
    return !arguments->only_on_stack && arguments->taken[class]++ < available;
}

static LirInst stack_access(A64Arguments *arguments, A64Op op, LirType type) {
    int size = arguments->packs ? lane_bytes(type.lane) : 8;
    if (type.form == FORM_VECTOR) size = MAX_VECTOR_BYTES;
    int64_t offset = round_up(arguments->stack, size);
    arguments->stack = offset + size;
    if (lir_is_int_scalar(type) && type.lane != LANE_I64) type = LIR_I32;
    return (LirInst){op, type, .imm = offset, .access = {.size = (uint8_t)size}};
}

static A64Arguments no_arguments(const A64Selector *s) {
    return (A64Arguments){.packs = a64_target_of(s->old)->platform->packs_stack_arguments};
}

// How an SVE register goes to or from memory. Floats that do not fill it lie side by side there, as LLVM has them.
static LirValue move_through(const A64Selector *s, LirValue pointer, LirParameter parameter, LirValue stored) {
    LirType type = parameter.type;
    if (!parameter.sparse_lanes) {
        if (stored) return emit(s, (LirInst){A64_STR, type, LIR_ARGS(stored, pointer)});
        return emit(s, (LirInst){A64_LDR, type, LIR_ARGS(pointer)});
    }
    LirAccess access = {.size = (uint8_t)lane_bytes(type.lane)};
    type.lane = int_lane(128 / parameter.sparse_lanes);
    LirValue all = all_true(s);
    if (stored) return emit(s, (LirInst){A64_SVE_ST1, type, LIR_ARGS(stored, pointer, all), .access = access});
    return emit(s, (LirInst){A64_SVE_LD1, type, LIR_ARGS(pointer, all), .access = access});
}

void fetch_stack_params(const A64Selector *s) {
    const LirList *params = &s->old->blocks.at[0].params;
    A64Arguments arguments = no_arguments(s);
    for (int i = 0; i < params->count; i++) {
        LirType type = s->old->symbol->parameters.at[i].type;
        LirValue *value = &s->rebuild->mapped[params->at[i]];
        if (takes_register(&arguments, type)) continue;
        if (!is_sve_register(type)) {
            *value = emit(s, stack_access(&arguments, A64_LOAD_ARGUMENT, type));
            continue;
        }
        lir_inst(s->rebuild->builder.fn, *value)->type = LIR_I64; // the parameter is a pointer
        if (!takes_register(&arguments, LIR_I64))
            *value = emit(s, stack_access(&arguments, A64_LOAD_ARGUMENT, LIR_I64));
        *value = move_through(s, *value, s->old->symbol->parameters.at[i], 0);
    }
}

static LirValue copy_to_memory(const A64Selector *s, LirValue value, LirParameter parameter) {
    LirFunction *fn = s->rebuild->builder.fn;
    array_push(fn->arena, &fn->slots, (LirSlot){16, 16, true});
    LirValue address = lir_emit(&s->rebuild->builder, (LirInst){LIR_SLOT, LIR_I64, .imm = fn->slots.count - 1});
    move_through(s, address, parameter, value);
    return address;
}

static void pass_argument(const A64Selector *s, LirInst *call, A64Arguments *arguments, LirParameter parameter,
                          LirValue value) {
    LirType type = parameter.type;
    bool is_in_register = takes_register(arguments, type);
    if (!is_in_register && call->imm == CALL_IS_TAIL)
        diag_fail(s->old->arena->diag, call->loc, "a musttail call must pass all its values in registers");
    if (!is_in_register && is_sve_register(type)) {
        value = copy_to_memory(s, value, parameter);
        type = LIR_I64;
        is_in_register = takes_register(arguments, type);
    }
    if (is_in_register) {
        call->args[call->count++] = value;
        return;
    }
    LirInst store = stack_access(arguments, A64_STORE_ARGUMENT, type);
    store.count = 1;
    store.args = &value;
    emit(s, store);
}

LirValue select_call(const A64Selector *s, const LirInst *inst) {
    const LirSymbol *callee = inst->symbol;
    if (inst->imm == CALL_IS_TAIL && has_sve_convention(s->old->symbol) && !has_sve_convention(callee))
        diag_fail(s->old->arena->diag, inst->loc, "the callee of a musttail call must keep the same SVE registers");

    bool is_indirect = !callee->name.count;
    LirInst call = {LIR_CALL, inst->type, .loc = inst->loc, .imm = inst->imm, .symbol = is_indirect ? NULL : callee};
    call.args = NEW_ARRAY(s->old->arena, LirValue, inst->count);
    A64Arguments arguments = no_arguments(s);
    int count = inst->count - is_indirect;
    for (int i = 0; i < count; i++) {
        bool is_unnamed = i >= count - callee->unnamed_count;
        if (is_unnamed && a64_target_of(s->old)->platform->has_unnamed_on_stack) {
            arguments.only_on_stack = true;
            arguments.packs = false;
        }
        // The C library's functions have no parameters listed, and take no integers narrower than a value.
        LirParameter parameter = {old_type(s, inst->args[i])};
        if (callee->parameters.count) parameter = callee->parameters.at[i];
        pass_argument(s, &call, &arguments, parameter, mapped(s, inst->args[i]));
    }
    if (is_indirect) call.args[call.count++] = mapped(s, inst->args[inst->count - 1]);
    return lir_emit(&s->rebuild->builder, call);
}
