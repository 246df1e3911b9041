// model WEIGHTS: runs a Llama model, and leaves all its arithmetic to kernels.mlir. chat.py writes WEIGHTS.
// It reads lines of token numbers. After each line it prints the likeliest next token, and that token's score.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kernels.h"

enum { HEAD = 64, TILE_ROWS = 16, TILE_COLUMNS = 32, TILE_BYTES = 544 };

// The file starts with this. `context` is the most tokens that a run may take.
typedef struct {
    int32_t layers, width, inner_width, heads, key_heads, vocabulary, context;
    float epsilon, theta;
} Config;

typedef struct {
    int8_t *tiles;
    int64_t panels, across; // how many tiles there are down, and across
} Matrix;

typedef struct {
    float *attention_gain, *feed_gain;
    Matrix to_heads, from_heads, up, down;
    float *keys, *values; // of the tokens so far: [key_heads][context][HEAD]
} Layer;

typedef struct {
    Config config;
    Matrix table;
    Layer *layers;
    float *last_gain;
    float *x, *normal, *heads, *mixed, *inner, *change, *scores;
} Model;

// A memref is passed as two pointers, an offset, its sizes and its strides.
#define ROW(at, length) at, at, 0, length, 1
#define HEADS(at, count) at, at, 0, count, HEAD, HEAD, 1
#define MATRIX(m) (m).tiles, (m).tiles, 0, (m).panels, (m).across, TILE_BYTES, (m).across *TILE_BYTES, TILE_BYTES, 1

static void require(int holds, const char *problem) {
    if (holds) return;
    fprintf(stderr, "model: %s\n", problem);
    exit(1);
}

static void *allocate(int64_t count, size_t size) {
    void *memory = calloc((size_t)count, size);
    require(memory != NULL, "out of memory");
    return memory;
}

static void *read_array(FILE *file, int64_t count, size_t size) {
    void *array = allocate(count, size);
    require(fread(array, size, (size_t)count, file) == (size_t)count, "the weights are cut short");
    return array;
}

static Matrix read_matrix(FILE *file, int64_t rows, int64_t columns) {
    int64_t panels = rows / TILE_ROWS, across = columns / TILE_COLUMNS;
    return (Matrix){read_array(file, panels * across, TILE_BYTES), panels, across};
}

static Model read_model(FILE *file) {
    Config c;
    require(fread(&c, sizeof c, 1, file) == 1, "the weights are cut short");
    int64_t all_heads = c.heads + 2 * c.key_heads; // queries, then keys, then values
    Model m = {.config = c, .layers = allocate(c.layers, sizeof(Layer))};
    m.table = read_matrix(file, c.vocabulary, c.width);
    for (Layer *layer = m.layers; layer < m.layers + c.layers; layer++) {
        layer->attention_gain = read_array(file, c.width, sizeof(float));
        layer->to_heads = read_matrix(file, all_heads * HEAD, c.width);
        layer->from_heads = read_matrix(file, c.width, c.width);
        layer->feed_gain = read_array(file, c.width, sizeof(float));
        layer->up = read_matrix(file, 2L * c.inner_width, c.width); // gates, then what they let through
        layer->down = read_matrix(file, c.width, c.inner_width);
        layer->keys = allocate((int64_t)c.key_heads * c.context, HEAD * sizeof(float));
        layer->values = allocate((int64_t)c.key_heads * c.context, HEAD * sizeof(float));
    }
    m.last_gain = read_array(file, c.width, sizeof(float));
    m.x = allocate(c.width, sizeof(float));
    m.normal = allocate(c.width, sizeof(float));
    m.heads = allocate(all_heads * HEAD, sizeof(float));
    m.mixed = allocate(c.width, sizeof(float));
    m.inner = allocate(2L * c.inner_width, sizeof(float));
    m.change = allocate(c.width, sizeof(float));
    m.scores = allocate(c.vocabulary, sizeof(float));
    return m;
}

static void product(Matrix matrix, float *x, float *out) {
    multiply(MATRIX(matrix), ROW(x, matrix.across * TILE_COLUMNS), ROW(out, matrix.panels * TILE_ROWS));
}

static void normalize_x(const Model *m, float *gain) {
    int width = m->config.width;
    normalize(ROW(m->x, width), ROW(gain, width), m->config.epsilon, ROW(m->normal, width));
}

static void attention(const Model *m, const Layer *layer, int64_t position) {
    const Config *c = &m->config;
    normalize_x(m, layer->attention_gain);
    product(layer->to_heads, m->normal, m->heads);
    rotate(HEADS(m->heads, c->heads + c->key_heads), (float)position, c->theta);

    // Several queries share each key and value.
    int64_t sharing = c->heads / c->key_heads;
    for (int64_t k = 0; k < c->key_heads; k++) {
        float *keys = layer->keys + k * c->context * HEAD;
        float *values = layer->values + k * c->context * HEAD;
        memcpy(keys + position * HEAD, m->heads + (c->heads + k) * HEAD, HEAD * sizeof(float));
        memcpy(values + position * HEAD, m->heads + (c->heads + c->key_heads + k) * HEAD, HEAD * sizeof(float));
        for (int64_t q = k * sharing; q < (k + 1) * sharing; q++)
            attend(ROW(m->heads + q * HEAD, HEAD), HEADS(keys, position + 1), HEADS(values, position + 1),
                   ROW(m->mixed + q * HEAD, HEAD));
    }
    product(layer->from_heads, m->mixed, m->change);
    add(ROW(m->change, c->width), ROW(m->x, c->width));
}

static void feed_forward(const Model *m, const Layer *layer) {
    const Config *c = &m->config;
    float *gated = m->inner + c->inner_width;
    normalize_x(m, layer->feed_gain);
    product(layer->up, m->normal, m->inner);
    gate(ROW(m->inner, c->inner_width), ROW(gated, c->inner_width));
    product(layer->down, gated, m->change);
    add(ROW(m->change, c->width), ROW(m->x, c->width));
}

static void take_token(const Model *m, long token, int64_t position) {
    require(token >= 0 && token < m->config.vocabulary, "a token is not in the vocabulary");
    require(position < m->config.context, "there are too many tokens");
    embed(MATRIX(m->table), token, ROW(m->x, m->config.width));
    for (int i = 0; i < m->config.layers; i++) {
        attention(m, &m->layers[i], position);
        feed_forward(m, &m->layers[i]);
    }
}

// The table that turns tokens into rows also turns a row into a score for each token.
static void predict(const Model *m) {
    normalize_x(m, m->last_gain);
    product(m->table, m->normal, m->scores);
    int token = best(ROW(m->scores, m->config.vocabulary));
    printf("%d %.9g\n", token, m->scores[token]);
    fflush(stdout);
}

int main(int count, char **words) {
    FILE *file = count == 2 ? fopen(words[1], "rb") : NULL;
    require(file != NULL, "give the file of weights");
    Model model = read_model(file);
    fclose(file);

    char word[24];
    for (int64_t position = 0; scanf("%23s", word) == 1; position++) {
        take_token(&model, strtol(word, NULL, 10), position);
        if (getchar() == '\n') predict(&model);
    }
}
