#include "aarch64/target.h"

#include "aarch64/select/select.h"

// A q8_0 dot product takes 12% fewer cycles on the Cortex-A55's model with 160 than with 128, which allows half as many
// copies. A core that reorders gains only where the counting is a good part of a trip.
enum { UNROLLED_SIZE_IN_ORDER = 160, UNROLLED_SIZE = 64, SMALL_LOOP_SIZE = 16 };

static LirOpInfo op_info(int op) {
    const A64Row *row = a64_row(op);
    bool must_stay_in_place = row->traits & (READS_FLAGS | SETS_FLAGS | SPOILS_FLAGS);
    return (LirOpInfo){row->name, (row->traits & NEUTRAL_TRAITS) | (must_stay_in_place ? LIR_PINNED : 0)};
}

A64Target a64_target(const A64Platform *platform, const A64Cpu *cpu, unsigned features) {
    LirTarget lir = {
        .name = "AArch64",
        .vector_bytes = 16,
        .features = features,
        .has_libc = true,
        .has_all_calls = true,
        .has_arm_ops = true,
        .has_scalable = true,
        .has_predicated_vectors = features & FEATURE_SVE,
        .has_integer_vectors = true,
        .has_indexed_addresses = true,
        .has_condition_flags = true,
        .has_slow_conversions = cpu->core->timings[WORK_CONVERT].busy > 1,
        .minds_signalling_nans = true,
        .extends_narrow_integers = platform->extends_narrow_integers,
        .small_loop_size = cpu->core->is_in_order ? UNROLLED_SIZE_IN_ORDER / 2 : SMALL_LOOP_SIZE,
        .unrolled_size = cpu->core->is_in_order ? UNROLLED_SIZE_IN_ORDER : UNROLLED_SIZE,
        .has = a64_has,
        .op_info = op_info,
        .asm_syntax = &a64_asm_syntax,
    };
    return (A64Target){lir, platform, cpu};
}

#define RANGE(first, last) (RegisterSet)((2ULL << (last)) - (1ULL << (first)))

// v16 and up come first, which leaves the low ones to operands by lane. Only p0 to p7 can govern an instruction.
static const RegisterChoices all_registers[CLASS_COUNT] = {
    [CLASS_GENERAL] = {{RANGE(0, 15), RANGE(19, 28)}, RANGE(19, 28), ARGUMENT_REGISTERS},
    [CLASS_VECTOR] = {{RANGE(16, 31), RANGE(0, 7), RANGE(8, 15)}, RANGE(8, 15), ARGUMENT_REGISTERS},
    [CLASS_PREDICATE] = {{RANGE(0, 3), RANGE(4, 7)}, 0, ARGUMENT_PREDICATES},
};

static const RegisterChoices few_of_them[CLASS_COUNT] = {
    [CLASS_GENERAL] = {{RANGE(0, 2), RANGE(19, 20)}, RANGE(19, 28), ARGUMENT_REGISTERS},
    [CLASS_VECTOR] = {{RANGE(16, 16), RANGE(0, 2), RANGE(8, 8)}, RANGE(8, 15), ARGUMENT_REGISTERS},
    [CLASS_PREDICATE] = {{RANGE(0, 1), RANGE(4, 4)}, 0, ARGUMENT_PREDICATES},
};

RegisterSet a64_preserved_registers(RegisterClass class) { return all_registers[class].preserved; }

static Constraint constraint(const LirInst *inst) {
    if (lir_is_assembly(inst->op))
        return (Constraint){.is_tied = inst->assembly->is_tied, .spoils_flags = true, .last_operand = ALL_REGISTERS};
    int traits = a64_traits(inst->op);
    bool has_16_bit_lanes = lane_bits(inst->type.lane) == 16 || lane_bits(inst->from) == 16;
    return (Constraint){
        .is_tied = a64_is_tied(inst->op, inst->type, inst->high),
        .commutes = traits & COMMUTES && inst->high != IS_MASKED,
        .uses_flags = traits & (READS_FLAGS | SETS_FLAGS),
        .spoils_flags = traits & SPOILS_FLAGS || inst->op == LIR_CALL || inst->op == LIR_ALLOCA, // its probing compares
        .last_operand = traits & BY_ELEMENT && has_16_bit_lanes ? RANGE(0, 15) : ALL_REGISTERS,
    };
}

// A neutral instruction that is left, such as a call or an alloca, counts as one on integers.
static Timing timing(const LirFunction *fn, const LirInst *inst) {
    const A64Core *core = a64_target_of(fn)->cpu->core;
    if (inst->op < LIR_FIRST_TARGET_OP) return a64_timing(core, WORK_INTEGER, false);
    A64Work work = a64_work_of(inst->op, inst->type, inst->from);
    if (inst->op == A64_COPY && work == WORK_LOGIC && is_made_for_free(fn, inst->args[0])) work = WORK_ZERO;
    return a64_timing(core, work, a64_is_tied(inst->op, inst->type, inst->high));
}

LirMachine a64_machine(const A64Target *target, bool few_registers) {
    const A64Core *core = target->cpu->core;
    return (LirMachine){
        .files = few_registers ? few_of_them : all_registers,
        .constraint = constraint,
        .copy_op = A64_COPY,
        .is_in_order = core->is_in_order,
        .issue_width = core->issue_width,
        .timing = timing,
    };
}

bool has_sve_convention(const LirSymbol *function) {
    for (int i = 0; i < function->parameters.count; i++)
        if (is_sve_register(function->parameters.at[i].type)) return true;
    return is_sve_register(function->result);
}
