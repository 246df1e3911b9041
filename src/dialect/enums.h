// The values of the dialects' enumerations, numbered as MLIR numbers them. op_int reads them all.
#pragma once

#include "ir/attr.h"

// clang-format off
// arith.cmpi and llvm.icmp
typedef enum {
    CMPI_EQ, CMPI_NE, CMPI_SLT, CMPI_SLE, CMPI_SGT, CMPI_SGE, CMPI_ULT, CMPI_ULE, CMPI_UGT, CMPI_UGE
} IntPredicate;

// arith.cmpf and llvm.fcmp
typedef enum {
    CMPF_FALSE, CMPF_OEQ, CMPF_OGT, CMPF_OGE, CMPF_OLT, CMPF_OLE, CMPF_ONE, CMPF_ORD,
    CMPF_UEQ, CMPF_UGT, CMPF_UGE, CMPF_ULT, CMPF_ULE, CMPF_UNE, CMPF_UNO, CMPF_TRUE
} FloatPredicate;

// The flags of arith and math. Those of llvm get the same bits here, though they print in another order.
enum { FAST_REASSOC = 1, FAST_NNAN = 2, FAST_NINF = 4, FAST_NSZ = 8, FAST_ARCP = 16, FAST_CONTRACT = 32, FAST_AFN = 64 };
enum { OVERFLOW_NSW = 1, OVERFLOW_NUW = 2 };

typedef enum {
    COMBINE_ADD, COMBINE_MUL, COMBINE_MINUI, COMBINE_MINSI, COMBINE_MINNUMF, COMBINE_MAXUI, COMBINE_MAXSI,
    COMBINE_MAXNUMF, COMBINE_AND, COMBINE_OR, COMBINE_XOR, COMBINE_MINIMUMF, COMBINE_MAXIMUMF
} CombiningKind;

// Whether it can combine values of this type.
bool kind_combines(CombiningKind kind, const Type *element);

typedef enum {
    ATOMIC_ADDF, ATOMIC_ADDI, ATOMIC_ANDI, ATOMIC_ASSIGN, ATOMIC_MAXIMUMF, ATOMIC_MAXNUMF, ATOMIC_MAXS, ATOMIC_MAXU,
    ATOMIC_MINIMUMF, ATOMIC_MINNUMF, ATOMIC_MINS, ATOMIC_MINU, ATOMIC_MULF, ATOMIC_MULI, ATOMIC_ORI, ATOMIC_XORI
} AtomicKind;

// How any of those but ATOMIC_ASSIGN combines two values.
CombiningKind atomic_combining_kind(AtomicKind kind);

typedef enum { ITERATOR_PARALLEL, ITERATOR_REDUCTION } IteratorType;

typedef enum { PUNCTUATION_NONE, PUNCTUATION_NEWLINE, PUNCTUATION_COMMA, PUNCTUATION_OPEN, PUNCTUATION_CLOSE } Punctuation;

typedef enum { SHUFFLE_XOR, SHUFFLE_DOWN, SHUFFLE_UP, SHUFFLE_IDX } GpuShuffleMode;
typedef enum { NVVM_SHUFFLE_BFLY, NVVM_SHUFFLE_UP, NVVM_SHUFFLE_DOWN, NVVM_SHUFFLE_IDX } NvvmShuffleKind;
typedef enum { BROADCAST_FIRST_ACTIVE_LANE, BROADCAST_SPECIFIC_LANE } GpuBroadcastType;
typedef enum { GPU_SPACE_GLOBAL = 1, GPU_SPACE_WORKGROUP, GPU_SPACE_PRIVATE } GpuAddressSpace;
// clang-format on

// Their spellings. The rounding mode's values are those of Rounding in support/float.h.
extern const EnumDef int_predicate_enum, float_predicate_enum, fast_math_enum, overflow_enum, rounding_enum;
extern const EnumDef combining_kind_enum, iterator_type_enum, punctuation_enum;
extern const EnumDef atomic_kind_enum;
