// A library shares the module's context, so that their types and attributes compare equal. But a place is an offset
// into one source, so the library's text stands in for the input only while it is read, and its ops then have no place.
#include "api/library.h"

#include <errno.h>
#include <stdio.h>

#include "dialect/verify.h"
#include "support/byte_order_mark.h"
#include "text/text.h"

// The memory is taken first, as lack of it must not leave the file open.
static Text read_file(Context *ctx, const char *path) {
    enum { MOST_BYTES = 1 << 24 };
    ArenaMark mark = arena_mark(&ctx->scratch);
    char *bytes = arena_take(&ctx->scratch, MOST_BYTES);
    FILE *file = fopen(path, "rb");
    size_t size = file ? fread(bytes, 1, MOST_BYTES, file) : 0;
    int error = !file || ferror(file) ? errno : 0;
    if (file) fclose(file);
    if (error) diag_fail(&ctx->diag, NO_LOC, "cannot read the library '%s': %s", path, strerror(error));
    if (size == MOST_BYTES) diag_fail(&ctx->diag, NO_LOC, "the library '%s' is larger than 16 MiB", path);
    Text text = arena_text(&ctx->arena, without_byte_order_mark((Text){bytes, (int)size}));
    arena_release(&ctx->scratch, mark);
    return text;
}

static void forget_place(void *user, Op *op) {
    (void)user;
    op->loc = NO_LOC;
}

void preload_library(VrwCompiler *c, const char *path) {
    Context *ctx = &c->ctx;
    Text text = read_file(ctx, path);
    Diag input_diag = ctx->diag;
    FileContents input = ctx->file;
    ctx->file = (FileContents){0};
    diag_set_source(&ctx->diag, arena_text(&ctx->arena, text_of(path)).at, text, 1);

    Op *library = parse_module(ctx);
    if (!verify_op(ctx, library)) diag_give_up(&ctx->diag);
    op_walk(library, forget_place, NULL);
    array_push(&ctx->arena, &c->libraries, library);
    ctx->diag = input_diag;
    ctx->file = input;
}
