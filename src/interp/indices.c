// Ops on flat and nested indices, and on what an index is.
#include "dialect/nest.h"
#include "interp/machine.h"

// The size of one of `rank` dimensions other than the outermost, which the basis need not have.
static LaneValue size_of(Machine *m, const Op *op, int dim, int rank) {
    MixedList basis = index_basis(op);
    int entry = dim - (rank - basis.constants.count);
    const Value *given = mixed_operand(basis, entry);
    return given ? *lanes_of(m, given) : (LaneValue){(uint64_t)basis.constants.at[entry]};
}

static void run_linearize(Machine *m, const Op *op) {
    int rank = op_group(op, "indices").count;
    LaneValue flat = *operand_lanes(m, op, 0);
    for (int d = 1; d < rank; d++) {
        LaneValue size = size_of(m, op, d, rank), index = *operand_lanes(m, op, d);
        flat = (LaneValue){flat.bits * size.bits + index.bits, flat.doubts | size.doubts | index.doubts};
    }
    *result_lanes(m, op) = flat;
}

static void run_delinearize(Machine *m, const Op *op) {
    LaneValue flat = *operand_lanes(m, op, 0);
    int64_t rest = (int64_t)flat.bits;
    for (int d = op->result_count - 1; d > 0; d--) {
        int64_t size = (int64_t)decisive_bits(m, size_of(m, op, d, op->result_count), "a size");
        if (size <= 0) fault(m, "has the size %lld, which is not positive", (long long)size);
        int64_t remainder = rest % size;
        *lanes_of(m, op_result(op, d)) =
            (LaneValue){(uint64_t)(remainder < 0 ? remainder + size : remainder), flat.doubts};
        rest = rest / size - (remainder < 0);
    }
    *result_lanes(m, op) = (LaneValue){(uint64_t)rest, flat.doubts};
}

static void run_sizeof(Machine *m, const Op *op) { *result_lanes(m, op) = (LaneValue){INDEX_WIDTH}; }

Meaning *indices_meaning(OpKind kind) {
    switch (kind) {
    case AFFINE_LINEARIZE: return run_linearize;
    case AFFINE_DELINEARIZE: return run_delinearize;
    case INDEX_SIZEOF: return run_sizeof;
    default: return NULL;
    }
}
