// The neutral instructions of the low IR. A target numbers its own after them.
//
// Operands are written a, b, c. Unless a line says otherwise they have the result's type, and an instruction works
// on each lane. Lowering makes those marked "always" without asking, and the rest only if the target `has` them.
// Integer scalars are computed at 32 or 64 bits. A condition is a scalar i32 that is 0 or 1, a vector whose lanes are
// all ones or all zeros, or a predicate, as suits the form of the values that it compares or selects.
#pragma once

#include <stdint.h>

// clang-format off
typedef enum {
    LIR_NOTHING, // value 0, which stands for no value

    // Always. Constants and undefined values are in no block; a target makes them where they are used.
    LIR_PARAM, // of its block; the entry's are the function's
    LIR_UNDEF,
    LIR_CONST, // a scalar: imm; a vector: imm and high; scalable: imm in every lane; a predicate: imm, 0 or 1, likewise
    LIR_SLOT,  // the address of fn->slots[imm]
    LIR_ADDRESS, // of `symbol`, in the symbol's address space

    // Another name for a, which the next rebuild drops. It may have a `promise`, as a parameter may.
    LIR_SAME,

    // Always. Result byte i is byte picks[i].at of operand picks[i].source, or is undefined. The result is a scalar
    // or a vector; operands have any form but a predicate's, and at most one is a constant.
    LIR_LANES,
    // Result lane i is the integer of imm bits that starts at bit picks[i].at of operand picks[i].source: extended,
    // or if the result is a float, converted. Always for an integer scalar. No field crosses a multiple of
    // its own size, rounded up to a power of two.
    LIR_SFIELD,
    LIR_UFIELD,

    // Always for scalars. Shifts by the lane's width or more, and divisions by zero, give anything and do not trap.
    // AND, OR and XOR also take predicates.
    LIR_ADD, LIR_SUB, LIR_MUL, LIR_SDIV, LIR_UDIV, LIR_AND, LIR_OR, LIR_XOR, LIR_SHL, LIR_LSHR, LIR_ASHR,
    LIR_SMIN, LIR_SMAX, LIR_UMIN, LIR_UMAX, LIR_ABS, LIR_CLZ, LIR_POPCOUNT,
    LIR_SMULH, LIR_UMULH, // the high half of the product: always for a scalar i64
    LIR_SADD_SAT, LIR_UADD_SAT, LIR_SSUB_SAT, LIR_USUB_SAT, // only if the target has them: clamped, and not wrapped

    // Always for scalars of f32 and f64. Each rounds once, to nearest; only `may_fuse` lets two become one.
    LIR_FADD, LIR_FSUB, LIR_FMUL, LIR_FDIV, LIR_FMA /* a * b + c */, LIR_FNEG, LIR_FABS, LIR_FSQRT,
    LIR_FMINNUM, LIR_FMAXNUM, // a quiet NaN gives the other operand; so does a signalling one on a GPU
    LIR_FLOOR, LIR_CEIL, LIR_TRUNC, LIR_ROUNDEVEN,
    // Only if the target has them.
    LIR_FMINIMUM, LIR_FMAXIMUM, LIR_ROUND,
    LIR_APPROX_RCP, LIR_APPROX_RSQRT, LIR_APPROX_EXP2, LIR_APPROX_LOG2, LIR_APPROX_SIN, LIR_APPROX_COS, LIR_APPROX_TANH,
    LIR_APPROX_DIV,  // within 2 ulps
    LIR_RSQRT_GUESS, // 1 / sqrt(a), to 8 bits
    LIR_RSQRT_STEP,  // (3 - a * b) / 2, rounded once; 1.5 for zero times infinity
    LIR_MERGE_BITS,  // the bits of b where c has ones, and elsewhere those of a
    // Byte c of the whole register b, or where b has no such byte, a. Always for a scalable register if a is zero.
    LIR_LOOK_UP,

    // A condition, from a and b with lanes of type `from`; imm is a LirCondition. Always for the scalars above.
    LIR_COMPARE,
    LIR_SELECT, // a ? b : c, where a is a condition. Always for scalars

    // From lanes of type `from`. In a vector both lanes have one size; in a scalable register the smaller lies in the
    // low bits of the larger. Always for scalars among i32, i64, f32 and f64; and FCONVERT between f16 and those floats.
    // A float beyond an integer's range gives the nearest that it has.
    LIR_SITOFP, LIR_UITOFP, LIR_FPTOSI, LIR_FPTOUI, LIR_FCONVERT,

    // The low (imm 0) or high (imm 1) half of a's lanes, which have type `from`, at twice the size. Not for scalars.
    // UWIDEN also takes a predicate.
    LIR_SWIDEN, LIR_UWIDEN, LIR_FWIDEN,
    // The lanes of a and then of b, which have type `from`, at half the size. b may be undefined. Only for vectors.
    LIR_FNARROW, LIR_SATURATE_SS /* signed to signed */, LIR_SATURATE_SU /* signed to unsigned */,

    // A vector whose lane 0 is all of a's lanes combined by the opcode imm, in any order. If a is scalable, only the
    // lanes under the predicate b count. `has` is asked with a's type, and that opcode as `detail`.
    LIR_REDUCE,
    LIR_FADD_IN_ORDER, // the scalar a plus each lane of the scalable b that is under the predicate c, in turn

    // a plus each two neighbouring lanes of b, which have type `from`, widened. Only for vectors.
    LIR_SADD_PAIRS, LIR_UADD_PAIRS,
    // a plus products of b and c, whose lanes have type `from`. In USDOT and USMMLA, b is the unsigned one.
    LIR_SDOT, LIR_UDOT, LIR_USDOT, // four neighbours into each lane; on a target with 4-byte vectors, a is a scalar
    LIR_SMMLA, LIR_UMMLA, LIR_USMMLA, LIR_BFMMLA,
    LIR_BFDOT, // two neighbours into each lane, rounded as by BFMMLA
    LIR_BFMLA_EVEN, LIR_BFMLA_ODD, // one of those two, as LIR_FMA would add it

    // Always, on a target with scalable registers.
    LIR_VSCALE, // a scalar i64
    LIR_SPLAT,  // the scalar a in every lane
    LIR_IOTA,   // 0, 1, 2, ...
    LIR_WHILE,  // a predicate of the lanes i with a + i < b, for signed i64 scalars a and b
    LIR_REPEAT, // the imm-th 16 bytes of a, which may be a vector, over and over; zeros if a has no such bytes
    LIR_ZIP,    // the low (imm 0) or high (imm 1) halves of a and b, interleaved; also of predicates
    LIR_UNZIP,  // the even (imm 0) or odd (imm 1) lanes of a and then of b; also of predicates

    // Always. The address is a + imm + access.scaled_offset * vscale.
    // A scalar or vector moves its low access.size bytes: 1, 2, 4, 8 or 16. The rest of what is loaded is undefined.
    // A scalable register moves the low access.size bytes of each lane, to or from adjacent places, under the
    // predicate that is the last operand; lanes that are off load as zero, and the rest of the others is undefined.
    // So does a vector with such an operand, if the target has_predicated_vectors; only its own lanes may be on.
    // A predicate moves whole.
    LIR_LOAD,
    LIR_STORE, // of b; `type` says how it is read
    // Only if the target has them. Each gives what lay at a, and has an `access` but no offset.
    LIR_ATOMIC,       // combines it with b by the opcode imm, which is also `detail`; LIR_NOTHING puts b in its place
    LIR_COMPARE_SWAP, // puts c in its place if it is b, which has zeros above the access's size
    // Under the predicate that is the last operand, each lane of 32 or 64 bits moves its low access.size bytes from or
    // to an address of its own: a base, plus its lane of the signed indices times that size. Lanes are stored in order,
    // and those that are off load as zero. For scalable registers, and for vectors if the target has them predicated.
    LIR_GATHER,  // from the base a, by the indices b
    LIR_SCATTER, // of a, to the base b, by the indices c
    LIR_PREFETCH, // of a; imm is the locality, 0 to 3, plus PREFETCH_FOR_WRITE or PREFETCH_OF_CODE
    LIR_ALLOCA,   // the address of a new bytes of stack, aligned to imm, that last until they are given back
    LIR_STACK_POINTER,
    LIR_RESTORE_STACK, // gives back all that was taken since the stack pointer was a
    LIR_CALL,     // of `symbol`, or if that has no name, of the last operand. It has one result or none.
                  // With CALL_IS_TAIL as imm, the callee returns to this function's caller
    LIR_ASM,      // the user's `assembly`, which may do anything
    LIR_PURE_ASM, // the same if it only makes its result. It might trap, so it stays where it is

    // On a GPU. A set of a warp's lanes is an i32 with a bit for each.
    LIR_GRID,         // a scalar i32: imm is a LirGrid. It is below `high`, unless that is 0
    LIR_TO_GENERIC,   // the address a, from the space imm
    LIR_FROM_GENERIC, // and the other way
    LIR_IS_IN_STACK,  // a condition: whether the generic address a lies in the thread's stack
    LIR_BARRIER,      // waits for the whole block
    LIR_WARP_BARRIER, // waits for the lanes a
    LIR_ACTIVE_LANES, // those that are here now
    LIR_LIVING_LANES, // waits for all that have not ended, and gives them
    // The 32 bits of a from one of the lanes d. The GpuShuffleMode imm and the offset b say which. c is the last that
    // may be read, or for SHUFFLE_UP, the first.
    LIR_WARP_SHUFFLE,
    LIR_WARP_REDUCE, // a, combined over the lanes b by the opcode imm, which is also `detail`

    // These fill several registers. Their value is the first, and LIR_RESULT the imm-th of those that a fills.
    LIR_WARP_MMA,   // A * B + C, whose registers are the operands, as `mma` says. `detail` is its rows
    LIR_LOAD_TILES, // a word of each of imm tiles in shared memory. Lane 8t + r gives the address of tile t's row r as a
    LIR_LOAD_TRANSPOSED_TILES,
    LIR_RESULT,

    // Copies from global to shared memory that go on while the thread does.
    LIR_START_COPY,          // of imm bytes to a: the first c of them from b, and then zeros
    LIR_START_UNCACHED_COPY, // the same, past the first cache
    LIR_END_COPY_GROUP,      // of those that were started since the last
    LIR_WAIT_FOR_COPIES,     // until at most the last imm groups are still on their way

    // A block's exit.
    LIR_JUMP,   // along edges[0]
    LIR_BRANCH, // along edges[0] if the scalar condition a holds, else along edges[1]
    LIR_RETURN, // of one operand or none
    LIR_TRAP,

    LIR_FIRST_TARGET_OP
} LirOp;

typedef enum {
    LIR_EQ, LIR_NE, LIR_SLT, LIR_SGE, LIR_SGT, LIR_SLE, LIR_ULT, LIR_UGE, LIR_UGT, LIR_ULE, // c ^ 1 is c's opposite
    LIR_FEQ, LIR_FGT, LIR_FGE, LIR_FUNORDERED, // the first three do not hold for a NaN
} LirCondition;

enum { CALL_IS_TAIL = 1 };
enum { PREFETCH_FOR_WRITE = 4, PREFETCH_OF_CODE = 8 };

// In the order of nvvm's registers. The first four are followed by their y and z.
typedef enum {
    GRID_THREAD_ID = 0, GRID_BLOCK_SIZE = 3, GRID_BLOCK_ID = 6, GRID_SIZE = 9, GRID_LANE_ID = 12,
    GRID_LAUNCH_BYTES, // of the shared memory that the launch asked for
} LirGrid;

typedef enum { MMA_S4, MMA_U4, MMA_S8, MMA_U8, MMA_F16, MMA_BF16, MMA_TF32, MMA_F64 } LirMmaType;

// A is rows x depth, and B is depth x 8. A takes rows / 8 times as many registers as B.
typedef struct {
    uint8_t rows, depth;
    uint8_t factors, sums; // a LirMmaType and a LirLane
    uint8_t b_count;
} LirMma;
// clang-format on
