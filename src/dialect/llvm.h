// What the llvm dialect's ops mean, and the rules that it and nvvm set for the attributes of any function.
#pragma once

#include "dialect/twins.h"
#include "ir/op_def.h"

// The FAST_ flags of an op of any dialect; 0 if it has none.
int64_t op_fast_math(const Op *op);

// The value of an llvm.mlir.constant as a constant of its result's type, which the attribute need not have.
// NULL unless that is an integer or float of 1 to 64 bits, or a vector of them.
const Attr *llvm_constant_value(Context *ctx, const Op *op);

extern const EnumDef llvm_linkage, llvm_convention, llvm_tail_call;

typedef enum {
    LINKAGE_EXTERNAL,
    LINKAGE_AVAILABLE_EXTERNALLY,
    LINKAGE_LINKONCE,
    LINKAGE_LINKONCE_ODR,
    LINKAGE_WEAK,
    LINKAGE_WEAK_ODR,
    LINKAGE_APPENDING,
    LINKAGE_INTERNAL,
    LINKAGE_PRIVATE,
    LINKAGE_EXTERN_WEAK,
    LINKAGE_COMMON,
} Linkage;

typedef enum { VISIBILITY_DEFAULT, VISIBILITY_HIDDEN, VISIBILITY_PROTECTED } Visibility;

enum { TAIL_CALL_REQUIRED = 2 };
enum { ASM_DIALECT_INTEL = 1 };
enum { CONVENTION_C, CONVENTION_FAST = 8, CONVENTION_COLD, CONVENTION_PTX_KERNEL = 71, CONVENTION_PTX_DEVICE };

bool is_llvm_type(const Type *type);
bool is_llvm_function_type(const Type *type);

// !llvm.array<4 x f32> is opaque, but has an `element` and `lanes` beside its spelling. It lies only in memory.
const Type *llvm_array_type(Context *ctx, int64_t count, const Type *element);
static inline bool is_llvm_array(const Type *type) { return type->kind == TYPE_OPAQUE && type->element; }

// All operands and results have types of LLVM. A cast also keeps its operand's shape.
bool check_llvm_types(Context *ctx, const Op *op);
bool check_llvm_cast(Context *ctx, const Op *op);

// What llvm.load and llvm.inttoptr may promise of the pointer that they give.
void parse_dereferenceable(Parser *p);
void print_dereferenceable(Printer *p, const Op *op);

// An attribute of an argument or a result of a function.
bool check_llvm_parameter_attr(Context *ctx, const Op *op, Text name, const Attr *value, const Type *type,
                               bool of_result);
bool check_nvvm_attrs(Context *ctx, const Op *function);

#define ALIAS_ATTRS "#access_groups?: array, #alias_scopes?: array, #noalias_scopes?: array, #tbaa?: array"
