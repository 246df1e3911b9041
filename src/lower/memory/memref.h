// Memrefs as the words of their descriptors.
#pragma once

#include "lower/memory/access.h"

enum { ALLOCATED_WORD, ALIGNED_WORD, OFFSET_WORD, FIRST_SIZE_WORD, WORD_BYTES = 8 };

// A copy of `model` with room for the dimensions of `type`, which are the caller's to set.
Val new_memref(Lowering *l, const Type *type, MemRef model);

// Makes constants of the words that the memref's type knows.
Val with_static_facts(Lowering *l, Val val);

// In the order of a descriptor in memory.
int memref_word_count(const Type *type);
LirValues memref_words(Lowering *l, Val memref);
Val memref_of_words(Lowering *l, const Type *type, const LirValue *words, int object);

// The same in memory.
void store_descriptor(Lowering *l, Val memref, Address address);
Val load_descriptor(Lowering *l, const Type *type, Address address, int object);

// The bytes of the descriptor that an unranked memref points to.
LirValue descriptor_bytes(Lowering *l, Val unranked);

// The same memref with a copy of its descriptor: at `place`, or in a new slot with room for any rank.
// Each op and each block parameter that gives an unranked memref has a slot of its own, so loops need no more stack.
Val with_descriptor_at(Lowering *l, Val unranked, LirValue place);
Val with_own_descriptor(Lowering *l, Val unranked);

static inline bool is_unranked(const Type *type) { return type->kind == TYPE_MEMREF && type->rank == UNRANKED; }

// An unranked memref read as if it had this rank; at rank 0, that gives its pointers and offset. A ranked one as it is.
Val ranked_as(Lowering *l, Val memref, int rank);
LirValue unranked_dim(Lowering *l, Val unranked, LirValue dim, bool is_stride);

// A memref at `start` whose strides and offset are its type's, or if they are not static, those of rows without gaps.
// `dynamic_sizes` are for the dimensions that the type leaves open.
Val memref_at(Lowering *l, const Type *type, Address start, Uses dynamic_sizes);

// `indices` may be NULL, for the first element.
Address element_address(Lowering *l, Val memref, const LirValue *indices);
LirValue stride_in_bytes(Lowering *l, Val memref, int dim);

// Where a pointer or the memory of a memref lies, as the target numbers it.
int space_of(Lowering *l, const Type *type);

// What an `alignment` or `llvm.align` asks of new memory or code; 1 for NULL.
int64_t wanted_alignment(Lowering *l, const Attr *alignment);

// What every element of this type is aligned to.
int natural_alignment(const Type *element);

LirValues words_of_list(Lowering *l, MixedList list);
LirValues words_of_uses(Lowering *l, Uses indices);

// buffers.c

// Memory on the stack for the value that the op at hand makes, for as long as that may be used.
Val stack_memref(Lowering *l, const Type *type, Uses dynamic_sizes, int64_t alignment);
Val memref_of_symbol(Lowering *l, const Type *type, const LirSymbol *symbol);

static inline int object_of_symbol(const LirSymbol *symbol) {
    return symbol->is_constant ? CONSTANT_OBJECT : COMMON_OBJECT;
}

// pointers.c

// The bytes from one element of an array to the next. Unlike a value, such an element may be an array itself.
LirValue stride_of_element(Lowering *l, const Type *type);

// copy.c

void copy_memref(Lowering *l, Val from, Val to);

// affine.c

LirValues affine_results(Lowering *l, const AffineMap *map, Uses operands);

// The least (LIR_SMIN) or the greatest (LIR_SMAX) of them.
LirValue affine_extreme(Lowering *l, LirOp op, const AffineMap *map, Uses operands);
