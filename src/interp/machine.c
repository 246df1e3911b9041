// The loop that runs ops, the ways to stop it, and its temporary memory.
#include "interp/machine.h"

#include <stdio.h>

#include "dialect/llvm.h"
#include "interp/print.h"

Machine *machine_create(Context *ctx, Symbols *symbols, int vscale) {
    Machine *m = NEW(&ctx->scratch, Machine);
    m->ctx = ctx;
    m->symbols = symbols;
    m->vscale = vscale;
    m->work_limit = INT64_MAX;
    return m;
}

static Meaning *meaning_of_kind(OpKind kind) {
    static Meaning *(*const files[])(OpKind) = {access_meaning,      arm_meaning,     control_meaning, copy_meaning,
                                                elementwise_meaning, lanes_meaning,   memref_meaning,  print_meaning,
                                                reduce_meaning,      indices_meaning, pointer_meaning};
    Meaning *meaning = NULL;
    for (int i = 0; i < COUNT_OF(files) && !meaning; i++) meaning = files[i](kind);
    return meaning;
}

Meaning *meaning_of(const Op *op) {
    Meaning *own = meaning_of_kind(op->kind);
    return own ? own : meaning_of_kind(op_meaning(op));
}

void start_function(Machine *m, const Op *function) {
    m->op = function;
    push_frame(m, function, NULL);
    m->next = op_body(function, 0)->first;
}

// An insert seldom copies its result, and a shared constant is there already.
static int64_t steps_of(const Machine *m, const Op *op) {
    if (!op->result_count || !is_vector(result_type(op))) return 1;
    if (insert_destination(op) || is_shared(op_result(op, 0))) return 1;
    return 1 + lane_count(m, result_type(op)) / 8;
}

void machine_run(Machine *m) {
    while (m->next) {
        const Op *op = m->op = m->next;
        m->next = op->next;
        Meaning **meaning = &m->meanings[op->kind];
        if (!*meaning && !(*meaning = meaning_of(op))) refuse(m, "has no meaning in the interpreter");
        spend(m, steps_of(m, op));
        (*meaning)(m, op);
    }
}

void fault(Machine *m, const char *format, ...) {
    va_list args;
    va_start(args, format);
    vsnprintf(m->message, sizeof m->message, format, args);
    va_end(args);
    m->went_wrong = true;
    longjmp(*m->on_stop, 1);
}

void refuse(Machine *m, const char *format, ...) {
    va_list args;
    va_start(args, format);
    vsnprintf(m->message, sizeof m->message, format, args);
    va_end(args);
    longjmp(*m->on_stop, 1);
}

void *pool_take(Machine *m, size_t size) {
    size = next_power_of_two(size);
    void **list = &m->pool[log2_floor(size)], *block = *list;
    if (!block) return arena_take(&m->ctx->scratch, size);
    memcpy((void *)list, block, sizeof *list);
    return block;
}

void pool_give_back(Machine *m, void *block, size_t size) {
    void **list = &m->pool[log2_floor(next_power_of_two(size))];
    memcpy(block, (void *)list, sizeof *list);
    *list = block;
}

LaneValue *spare_lanes(Machine *m, int64_t count) {
    array_reserve(&m->ctx->scratch, &m->spare, max64(count, 1));
    return m->spare.at;
}
