// A sum of products, however it was spelt:
//
//   vector.contract      vector.outerproduct      a multiplication, and then vector.multi_reduction or reduction
//
// Each is a nest of loops, along some of which two factors and an accumulator run:
//
//   for m, n, k:   acc[m, n] += a[m, k] * b[k, n]
//
// describe.c makes that of an op. plan.c tries the ways that the target has, and keeps the cheapest.
#pragma once

#include "lower/lowering.h"

enum { NO_LOOP = -1 };

// Some of the loops, in an order.
typedef struct {
    int count;
    int at[MAX_RANK + 1];
} LoopList;

// A value, and the loop that each of its dimensions runs along; NO_LOOP for some of size 1. It repeats along the rest.
typedef struct {
    Val val;
    LoopList loops;
} Factor;

typedef struct {
    int loop_count;
    int64_t sizes[MAX_RANK];
    uint64_t scalable, reductions; // a bit for each loop
    CombiningKind kind;
    const Type *element; // of the sums. Factors have it too, but for floats that are still to be widened
    Factor factors[2];
    Factor acc;       // NO_VAL if there is none
    Factor mask;      // of the products that count; NO_VAL for all
    LoopList results; // the loops that are not reduced, in the order of the result's dimensions
    LirValue first;   // that was made for it. Those before cost it nothing
} SumOfProducts;

// What a way gives.
typedef struct {
    Factor result;
    Val parts; // the sums as a loop could carry them, before they are put in the result's form; or NO_VAL
} Outcome;

// describe.c

// `loops` has the loop of each of the value's dimensions, or is NULL if they are numbered alike.
Factor factor_of(Lowering *l, const Value *value, const int *loops);

// If the reduction at hand adds up products, lowers it and gives true.
bool lower_as_sum_of_products(Lowering *l, uint64_t reduced_dims);

// If the arith.addi at hand adds products of bytes to lanes that are only ever summed, lowers it and gives true.
bool lower_as_regrouped_sum(Lowering *l);

// summed.c

// Whether the lanes of a row of integers are only ever added together, so that it does not matter which has what.
bool is_only_summed(const Value *value);

// masks.c

Factor lower_masked_product(Lowering *l, SumOfProducts *p, const Value *mask);

// plan.c

Factor lower_product(Lowering *l, SumOfProducts *p);

// factors.c

static inline bool is_reduction(const SumOfProducts *p, int loop) { return p->reductions >> loop & 1; }
static inline bool is_scalable_loop(const SumOfProducts *p, int loop) { return p->scalable >> loop & 1; }
static inline void add_loop(LoopList *list, int loop) { list->at[list->count++] = loop; }

// REPEATED if it has none along that loop.
int dim_of(const Factor *factor, int loop);
bool runs_along(const Factor *factor, int loop);

// The loop along which its lanes lie side by side, or NO_LOOP.
int last_loop(const Factor *factor);

// A vector with a dimension for each loop.
const Type *type_along(Lowering *l, const SumOfProducts *p, const LoopList *loops, const Type *element);

// The factor with these dimensions, from `place` on, which has an index for each loop or is NULL.
Val factor_along(Lowering *l, const SumOfProducts *p, const Factor *factor, const LoopList *loops,
                 const int64_t *place);

// The same factor, with its scalable dimension last, so that it can be cut and padded along the others.
Factor with_scalable_last(Lowering *l, const SumOfProducts *p, Factor factor);
LoopList scalable_last(const SumOfProducts *p, LoopList loops);

// The factor cut to this size along a loop, or padded to it with lanes of these bits.
Factor resized_along(Lowering *l, const SumOfProducts *p, Factor factor, int loop, int64_t size, uint64_t padding);

// With a sign or without.
bool fits_byte(Lowering *l, Val val);

// As the sums' element.
Val widened(Lowering *l, const SumOfProducts *p, Val factor);
Val multiply_add(Lowering *l, CombiningKind kind, Val a, Val b, Val acc);

// order.c

// The outermost first, as the larger factor has them.
LoopList reduction_loops(const SumOfProducts *p);

// May put both factors in another order along a reduction loop, in which the larger needs no shuffles. Gives whether.
bool follow_registers(Lowering *l, SumOfProducts *p);

// dot.c

// How the factors are bytes.
typedef struct {
    bool fit;
    bool is_signed[2];
    int64_t products_in_16_bits; // how many can be added up there
} ByteFactors;
ByteFactors factors_as_bytes(Lowering *l, const SumOfProducts *p);

// Whether `group` products of bytes, 2 or 4, can be added to a lane at once.
bool has_dots(Lowering *l, const SumOfProducts *p, int group);

// A factor as the bytes that add_dots takes.
Val dot_bytes(Lowering *l, const SumOfProducts *p, ByteFactors bytes, int group, int side);

// Sums of products of bytes, to which each group of neighbours is added in one lane.
typedef struct {
    ByteFactors bytes;
    int group;
    Val total;
    Val recent; // a sum in 16 bits of the last products, which `total` still lacks
    int recent_count;
} ByteSums;
void add_dots(Lowering *l, ByteSums *sums, Val a, Val b);
Val finished_sums(Lowering *l, ByteSums *sums);

// bf16.c

// Whether the factors are bf16, in whatever type, and the target has instructions that sum those into f32.
bool can_multiply_bf16(Lowering *l, const SumOfProducts *p);
Val as_bf16(Lowering *l, Val factor);
Val add_bf16_pairs(Lowering *l, Val a, Val b, Val acc);

// What pads a bf16 factor. -0.0 times +0.0 is the one product that changes no sum.
static inline uint64_t bf16_padding(bool is_left) { return is_left ? 0x8000 : 0; }

// offsets.c

// If the factors are bytes but for their zero points, lowers the product as several of bytes, and gives true.
bool lower_without_offsets(Lowering *l, const SumOfProducts *given, Factor *result);

// raised.c

// May make a factor and the accumulator too large by a power of two, where that saves shifts. Gives its exponent.
int raise_factor(Lowering *l, SumOfProducts *p);

// steps.c

typedef enum { WIDENED_FACTORS, BYTE_FACTORS, BF16_FACTORS } FactorForm;

typedef struct {
    FactorForm takes;
    int group;      // products that a step adds to a lane
    bool is_deep;   // registers run along a reduction loop, and their lanes are added up at the end
    bool pads_rows; // of the result, to whole registers
} StepWay;
bool can_go_by_steps(Lowering *l, const SumOfProducts *p, ByteFactors bytes, StepWay way);
Outcome go_by_steps(Lowering *l, const SumOfProducts *given, ByteFactors bytes, StepWay way);

// matrices.c

bool can_use_matrices(Lowering *l, const SumOfProducts *p, ByteFactors bytes);
Outcome use_matrices(Lowering *l, const SumOfProducts *p, ByteFactors bytes);

// rolled.c

Factor multiply_in_loops(Lowering *l, const SumOfProducts *p);

// cost.c

// About how many vector pipes' cycles the outcome takes, in eighths. Values from before `first` cost nothing.
int64_t cost_of(Lowering *l, Outcome outcome, LirValue first, bool parts_are_carried);
