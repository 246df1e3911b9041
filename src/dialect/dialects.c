// The lists of all rows and enumerations.
#include "dialect/dialects.h"

#include "dialect/enums.h"
#include "dialect/kinds.h"
#include "dialect/llvm.h"
#include "dialect/older.h"

// clang-format off
// A name is looked up in this order, so the common dialects stand first.
static const OpDef *const tables[] = {
    builtin_ops, func_ops, arith_value_ops, arith_cast_ops, arith_integer_ops, arith_float_ops,
    vector_element_ops, vector_shape_ops, vector_slice_ops, vector_reduce_ops, vector_memory_ops, vector_transfer_ops,
    vector_mask_ops, scf_ops, memref_ops, memref_view_ops, arm_ops, math_ops, cf_ops, affine_ops,
    scf_forall_ops, affine_nest_ops, index_ops, llvm_global_ops, llvm_intrinsic_ops, gpu_host_ops,
    llvm_ops, llvm_function_ops, gpu_ops, nvvm_ops, transform_ops,
    gpu_group_ops, nvgpu_ops,
    NULL,
};

static const EnumDef *const enums[] = {
    &fast_math_enum, &overflow_enum, &int_predicate_enum, &float_predicate_enum, &rounding_enum,
    &combining_kind_enum, &iterator_type_enum, &punctuation_enum, &atomic_kind_enum, &index_predicate, &llvm_asm_dialect,
    &llvm_fastmath, &llvm_overflow, &llvm_no_wrap, &llvm_icmp, &llvm_fcmp, &llvm_ordering,
    &llvm_linkage, &llvm_visibility, &llvm_unnamed_addr, &llvm_tail_call, &llvm_convention,
    &gpu_dimension, &gpu_shuffle_mode, &gpu_address_space, &gpu_reduction, &gpu_broadcast, &nvvm_shuffle_kind,
    &transform_interface, &transform_transpose_lowering,
    NULL,
};
// clang-format on

const Dialects all_dialects = {
    .tables = tables,
    .enums = enums,
    .older = older_ops,
    .parse_type = parse_llvm_type,
    .kind_count = OP_KIND_COUNT,
    .module_kind = BUILTIN_MODULE,
};
