// The table of instructions, and what follows from a row and a type together.
#include "aarch64/instructions.h"

#define A64_ROW(name, work, ...) {#name, WORK_##work, __VA_ARGS__},
const A64Row a64_rows[] = {A64_INSTRUCTIONS(A64_ROW)};

bool a64_is_tied(int op, LirType type, uint64_t high) {
    int traits = a64_traits(op);
    if (traits & MERGES && type.form == FORM_SCALABLE) return true;
    if (traits & NARROWS && high) return true;
    return traits & TIED;
}

static A64Work on_general_registers(A64Work work) {
    switch (work) {
    case WORK_LOGIC:
    case WORK_ADD:
    case WORK_PERMUTE:
    case WORK_SHIFT: return WORK_INTEGER;
    case WORK_MULTIPLY: return WORK_INTEGER_MULTIPLY;
    case WORK_DIVIDE: return WORK_INTEGER_DIVIDE;
    case WORK_CONVERT: return WORK_TO_GENERAL;
    case WORK_LOAD: return WORK_INTEGER_LOAD;
    case WORK_STORE:
    case WORK_STORE_PAIR: return WORK_INTEGER_STORE;
    default: return work;
    }
}

A64Work a64_work_of(int op, LirType type, LirLane from) {
    A64Work work = a64_row(op)->work;
    if (lir_is_int_scalar(type)) return on_general_registers(work);
    if (type.form == FORM_PREDICATE && (work == WORK_PERMUTE || work == WORK_LOGIC)) return WORK_PREDICATE;
    if (type.form != FORM_SCALAR || work != WORK_CONVERT) return work;

    bool comes_from_general = (op == A64_SCVTF || op == A64_UCVTF) && !lane_is_float(from);
    return comes_from_general ? WORK_TO_VECTOR : WORK_SCALAR_CONVERT;
}
