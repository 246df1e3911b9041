// A context starts as zeros: its tables and arenas grow when they are first used.
#include "ir/context.h"

void context_init(Context *ctx, const Dialects *dialects) {
    *ctx = (Context){.arena.diag = &ctx->diag, .scratch.diag = &ctx->diag, .dialects = dialects};
    ctx->diag.arena = &ctx->arena;
}

void context_destroy(Context *ctx) {
    arena_destroy(&ctx->arena);
    arena_destroy(&ctx->scratch);
}
