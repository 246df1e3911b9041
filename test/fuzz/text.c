// A libFuzzer target for the parser, the verifier and the printers: text that parses must print, in custom and in
// generic form, and both must read back as the same module.
#include <stdlib.h>
#include <string.h>

#include "fuzz.h"

// Text that is refused matters as much as any.
bool is_worth_trying(const uint8_t *data, size_t size) {
    (void)data, (void)size;
    return true;
}

static FuzzOutput reprint(VrwCompiler *compiler, FuzzOutput text) {
    require(vrw_parse(compiler, "printed", text.bytes, text.size) == VRW_OK, "this does not read back", text);
    return printed(compiler, "mlir", "false");
}

static bool equal(FuzzOutput a, FuzzOutput b) { return a.size == b.size && !memcmp(a.bytes, b.bytes, a.size); }

static bool holds(FuzzOutput text, const char *word) {
    size_t size = strlen(word);
    for (size_t i = 0; i + size <= text.size; i++)
        if (!memcmp(text.bytes + i, word, size)) return true;
    return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    bool is_valid = false;
    VrwCompiler *compiler = vrw_create(note, &is_valid);
    vrw_set_option(compiler, "allow-unregistered-dialect", "true");
    // Borrowed text has no padding after its zero byte, so ASan sees any read past that.
    char *text = calloc(size + 1, 1);
    if (!text) abort();
    vrw_set_option(compiler, "borrow-text", "true");
    is_valid = vrw_parse(compiler, "input", memcpy(text, data, size), size) == VRW_OK;
    vrw_set_option(compiler, "borrow-text", "false");
    if (is_valid) {
        FuzzOutput dot = printed(compiler, "dot", "false");
        FuzzOutput custom = printed(compiler, "mlir", "false"), generic = printed(compiler, "mlir", "true");
        FuzzOutput from_custom = reprint(compiler, custom), from_generic = reprint(compiler, generic);
        // As in MLIR, reading an affine expression again may simplify it further.
        if (!holds(generic, "affine_")) {
            require(equal(custom, from_custom), "the custom form reads back as this", from_custom);
            require(equal(custom, from_generic), "the generic form reads back as this", from_generic);
        }
        FuzzOutput *all[] = {&dot, &custom, &generic, &from_custom, &from_generic, NULL};
        for (FuzzOutput **each = all; *each; each++) free((*each)->bytes);
    }
    vrw_destroy(compiler);
    free(text);
    return 0;
}
