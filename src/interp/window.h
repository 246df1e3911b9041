// Shapes at run time, and windows: lanes seen through one stride for each dimension of a shape.
// A slice is a window that starts further on, a transpose one with its strides permuted, and a broadcast one with a
// stride of 0.
#pragma once

#include "interp/machine.h"

typedef struct {
    int rank;
    int64_t sizes[MAX_RANK];
} Shape;

typedef struct {
    LaneValue *first;
    int64_t strides[MAX_RANK];
} Window;

static inline int64_t dim_size(const Machine *m, const Type *vector, int dim) {
    return vector->shape[dim] * (is_scalable_dim(vector, dim) ? m->vscale : 1);
}

// A scalar has rank 0.
static inline Shape shape_of(const Machine *m, const Type *type) {
    Shape shape = {is_vector(type) ? type->rank : 0};
    for (int d = 0; d < shape.rank; d++) shape.sizes[d] = dim_size(m, type, d);
    return shape;
}

// Counts through a shape in row-major order, from all zeros. False when it is back there.
static inline bool next_position(const Shape *shape, int64_t *position) {
    for (int d = shape->rank - 1; d >= 0; d--) {
        if (++position[d] < shape->sizes[d]) return true;
        position[d] = 0;
    }
    return false;
}

// All of a value, in its own shape.
static inline Window window_of(const Machine *m, const Value *value) {
    Window window = {lanes_of(m, value)};
    int64_t stride = 1;
    for (int d = is_vector(value->type) ? value->type->rank : 0; d--;) {
        window.strides[d] = stride;
        stride *= dim_size(m, value->type, d);
    }
    return window;
}

static inline LaneValue *window_at(const Window *window, int rank, const int64_t *position) {
    int64_t lane = 0;
    for (int d = 0; d < rank; d++) lane += window->strides[d] * position[d];
    return window->first + lane;
}
