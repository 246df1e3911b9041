// The inputs that rewrites are checked on.
#include <math.h>

#include "dialect/function.h"
#include "interp/packing.h"
#include "interp/trial.h"
#include "text/spelling.h"

typedef enum {
    TINY,     // 0 to 3, which also serve as indices
    SMALL,    // whole numbers from -8 to 8, whose sums of products are exact
    ORDINARY, // any integer, and floats from 1/16 to 16 with any mantissa
    ANY_BITS,
    EDGES,
    EDGES_IN_TURN, // each lane has had every edge after 20 such trials
} Numbers;

typedef struct {
    Numbers numbers;
    int count_limit; // a scalar index, i32 or i64 may be a position or a trip count, so it stays below this; 0 if not
    int extent;      // of each dynamic dimension
    bool overlaps;   // memrefs of one type share their buffer
} Style;

// Styles that a function is likely to survive come first.
static const Style styles[INPUT_STYLES] = {
    {SMALL, 3, 16},      {ORDINARY, 2, 64},  {EDGES, 4, 16},        {TINY, 1, 8},
    {ANY_BITS, 5, 1024}, {SMALL, 9, 64},     {ORDINARY, 7, 5},      {ORDINARY, 3, 16, true},
    {SMALL, 4, 4096},    {ANY_BITS, 33, 32}, {EDGES_IN_TURN, 0, 8}, {ANY_BITS, 0, 3},
};

enum { MOST_DYNAMIC_ELEMENTS = 1 << 14, POINTED_WORDS = 1 << 12 };

int trial_vscale(int trial) { return (const int[VSCALE_COUNT]){1, 2, 4, 3, 16}[trial % VSCALE_COUNT]; }

typedef struct {
    Machine *m;
    Style style;
    int round; // how often the style has been used before
    int64_t edges_chosen;
    uint64_t state;
} Generator;

static uint64_t random_bits(Generator *g) { return hash_word(hash_word(hash_word(0, ++g->state), 1), 2); }
static uint64_t random_below(Generator *g, int limit) { return random_bits(g) % (uint64_t)limit; }

static uint64_t choose_edge(Generator *g, int count) {
    if (g->style.numbers == EDGES) return random_below(g, count);
    return (uint64_t)(g->round + 7 * g->edges_chosen++) % (uint64_t)count;
}

// Zero, the ends of the range, and the neighbours of powers of two.
static uint64_t integer_edge(Generator *g, int width) {
    uint64_t sign = 1ULL << (width - 1), power = 1ULL << random_below(g, width);
    const uint64_t edges[] = {0, 1, UINT64_MAX, sign, sign - 1, sign + 1, power, power - 1, power + 1, -power};
    return edges[choose_edge(g, COUNT_OF(edges))];
}

// Zero, the ends of the subnormal and the normal range, infinity, a NaN and the neighbours of 1, with either sign.
static uint64_t float_edge(Generator *g, FloatFormat format) {
    uint64_t normal = 1ULL << (float_precision(format) - 1);
    uint64_t one = float_from_int(format, 1);
    const uint64_t edges[] = {
        0,       1,   normal - 1, normal, float_largest(format), float_overflow(format), float_nan(format),
        one - 1, one, one + 1};
    uint64_t chosen = choose_edge(g, 2 * COUNT_OF(edges));
    return chosen % 2 << (float_width(format) - 1) | edges[chosen / 2];
}

static uint64_t ordinary_float(Generator *g, FloatFormat format) {
    uint64_t bits = random_bits(g);
    return (float_from_double(format, 1.0 / 16) + (bits & low_mask(float_precision(format) + 2))) |
           bits >> 63 << (float_width(format) - 1);
}

static uint64_t random_number(Generator *g, const Type *type) {
    bool is_float = type->kind == TYPE_FLOAT;
    switch (g->style.numbers) {
    case TINY:
    case SMALL: {
        int64_t whole = g->style.numbers == TINY ? (int64_t)random_below(g, 4) : (int64_t)random_below(g, 17) - 8;
        return is_float ? float_from_int(type->format, whole) : (uint64_t)whole;
    }
    case ORDINARY: return is_float ? ordinary_float(g, type->format) : random_bits(g);
    case EDGES:
    case EDGES_IN_TURN: return is_float ? float_edge(g, type->format) : integer_edge(g, type->width);
    default: return random_bits(g);
    }
}

static void generate_lanes(Generator *g, const Type *type, LaneValue *lanes) {
    const Type *element = scalar_of(type);
    if (element->kind == TYPE_FUNCTION || element->kind == TYPE_POINTER)
        refuse(g->m, "takes a %s, which cannot be made up", type_text(g->m->ctx, type));
    spend(g->m, lane_count(g->m, type) / 8);
    for (int64_t i = lane_count(g->m, type); i--;)
        lanes[i] = (LaneValue){zero_extend(random_number(g, element), element->width)};
}

typedef struct {
    Generator *g;
    const View *view;
    const Type *type;
    Elements elements;
} TrialFilling;

static void generate_element(void *user, const int64_t *indices) {
    const TrialFilling *filling = user;
    LaneValue *lanes = spare_lanes(filling->g->m, lane_count(filling->g->m, filling->type));
    generate_lanes(filling->g, filling->type, lanes);
    store_element(&filling->elements, view_index(filling->view, indices), lanes);
}

static int64_t dynamic_extent(const Generator *g, const Type *type) {
    for (int64_t extent = g->style.extent;; extent /= 2) {
        double count = 1;
        for (int d = 0; d < type->rank; d++) count *= (double)(type->shape[d] == DYNAMIC ? extent : type->shape[d]);
        if (extent <= 2 || count <= MOST_DYNAMIC_ELEMENTS) return extent;
    }
}

// Where the layout leaves them open, the offset is not zero and there are gaps between the rows.
// The buffer is as aligned as the function may ask.
static void generate_memref(Generator *g, const Type *type, View *view) {
    if (type->rank == UNRANKED) type = memref_type(g->m->ctx, INTS(DYNAMIC, DYNAMIC), type->element, NULL, NULL);
    int64_t extent = dynamic_extent(g, type);
    view->rank = type->rank;
    for (int d = 0; d < type->rank; d++) view->dims[d].size = type->shape[d] == DYNAMIC ? extent : type->shape[d];
    allocate_view(g->m, view, type, (Ints){0}, type->layout ? (int64_t)random_below(g, 3) : 0, GREATEST_ALIGNMENT,
                  ON_HEAP);
    TrialFilling filling = {g, view, type->element, elements_at(g->m, view->address, type->element)};
    view_walk(g->m, view, generate_element, &filling);
}

// What a pointer points to has no type. Small floats are small numbers when they are read as bf16 or as integers too.
static void generate_pointer(Generator *g, LaneValue *pointer) {
    Context *ctx = g->m->ctx;
    View *view = (View *)NEW_ARRAY(&ctx->scratch, LaneValue, VIEW_LANES + 1);
    generate_memref(g, memref_type(ctx, INTS(POINTED_WORDS), float_type(ctx, FLOAT_F32), NULL, NULL), view);
    *pointer = view->address;
}

Contents contents_of(Machine *m, const Value *argument) {
    if (argument->type->kind == TYPE_MEMREF) return (Contents){view_of(m, argument), argument->type};
    if (argument->type->kind != TYPE_POINTER) return (Contents){0};
    View *view = (View *)NEW_ARRAY(&m->ctx->scratch, LaneValue, VIEW_LANES + 1);
    const Type *byte = integer_type(m->ctx, 8);
    *view = (View){*lanes_of(m, argument), .rank = 1};
    int64_t size = is_live(m, view->address) ? elements_at(m, view->address, byte).allocation->size : 0;
    view->dims[0] = (Dimension){size, 1};
    return (Contents){view, memref_type(m->ctx, INTS(DYNAMIC), byte, NULL, NULL)};
}

static bool may_overlap(const Op *function, const Value *argument) {
    return argument->type->kind == TYPE_MEMREF && !function_argument_attr(function, argument->index, "llvm.noalias");
}

static void generate_packed(Generator *g, const Type *narrow, View *packed) {
    View *view = (View *)NEW_ARRAY(&g->m->ctx->scratch, LaneValue, lane_count(g->m, narrow));
    generate_memref(g, narrow, view);
    pack_view(g->m, view, narrow, packed);
}

void generate_inputs(Machine *m, const Op *function, const Op *before, int trial) {
    Generator g = {m, styles[trial % INPUT_STYLES], trial / INPUT_STYLES, .state = (uint64_t)trial << 40};
    const Block *entry = op_body(function, 0);
    Table shared = {0};
    for (int i = 0; i < entry->arguments.count; i++) {
        const Value *argument = entry->arguments.at[i];
        const Type *type = op_body(before, 0)->arguments.at[i]->type;
        LaneValue *lanes = lanes_of(m, argument);
        bool overlaps = g.style.overlaps && may_overlap(function, argument);
        if (overlaps && map_get(&shared, type))
            copy_value(m, lanes, map_get(&shared, type), argument->type);
        else if (type->kind == TYPE_MEMREF && type != argument->type)
            generate_packed(&g, type, (View *)lanes);
        else if (type->kind == TYPE_MEMREF)
            generate_memref(&g, type, (View *)lanes);
        else if (type->kind == TYPE_POINTER)
            generate_pointer(&g, lanes);
        else if (g.style.count_limit && (type->kind == TYPE_INDEX || is_integer(type, 32) || is_integer(type, 64)))
            *lanes = (LaneValue){random_below(&g, g.style.count_limit)};
        else
            generate_lanes(&g, type, lanes);
        if (overlaps) map_put(&m->ctx->scratch, &shared, type, lanes);
    }
}
