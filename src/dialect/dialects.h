// All the rows, enumerations and types that a context is given. Each file of ops exports its table here.
#pragma once

#include "ir/op_def.h"

extern const Dialects all_dialects;

extern const OpDef builtin_ops[], func_ops[], cf_ops[], scf_ops[], affine_ops[], memref_ops[], memref_view_ops[];
extern const OpDef arith_value_ops[], arith_integer_ops[], arith_float_ops[], arith_cast_ops[], math_ops[], arm_ops[];
extern const OpDef index_ops[], scf_forall_ops[], affine_nest_ops[], llvm_global_ops[], llvm_intrinsic_ops[];
extern const OpDef gpu_host_ops[];
extern const OpDef vector_element_ops[], vector_shape_ops[], vector_slice_ops[], vector_reduce_ops[];
extern const OpDef vector_memory_ops[], vector_transfer_ops[], vector_mask_ops[];
extern const OpDef gpu_group_ops[], nvgpu_ops[];
extern const OpDef llvm_ops[], llvm_function_ops[], gpu_ops[], nvvm_ops[], transform_ops[];

extern const EnumDef llvm_fastmath, llvm_overflow, llvm_no_wrap, llvm_icmp, llvm_fcmp, llvm_ordering;
extern const EnumDef llvm_visibility, llvm_unnamed_addr, llvm_asm_dialect, index_predicate;
extern const EnumDef gpu_dimension, gpu_shuffle_mode, gpu_address_space;
extern const EnumDef gpu_reduction, gpu_broadcast, nvvm_shuffle_kind;
extern const EnumDef transform_interface, transform_transpose_lowering;

const Type *parse_llvm_type(Parser *p, Text name);
