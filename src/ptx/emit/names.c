// Names and signatures:
//
//   func.func private @"a.b"(%x: f32) -> i8        .func (.param .b32 $result) $$a$2eb(
//                                                      .param .b32 $param0)
#include "ptx/emit/names.h"

enum { PARAMS_PER_LINE = 5 };

static bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
static bool is_word_char(char c) { return is_letter(c) || (c >= '0' && c <= '9') || c == '_'; }

bool ptx_is_plain_name(Text name) {
    static const char *const reserved[] = {"_", "A7", "WARP_SZ", "function_name", "inlined_at"};
    for (int i = 0; i < COUNT_OF(reserved); i++)
        if (text_is(name, reserved[i])) return false;
    for (int i = 0; i < name.count; i++)
        if (!is_word_char(name.at[i]) && name.at[i] != '$') return false;
    return name.count && (is_letter(name.at[0]) || name.at[0] == '_');
}

// A private name that PTX cannot spell has its odd bytes in hex.
void ptx_print_name(Buffer *out, const LirSymbol *symbol) {
    Text name = symbol->name;
    if (symbol->is_generated) put_string(out, "$_");
    if (ptx_is_plain_name(name)) {
        put_text(out, name);
        return;
    }
    put_string(out, "$$");
    for (int i = 0; i < name.count; i++) {
        if (is_word_char(name.at[i]))
            put_char(out, name.at[i]);
        else
            put_format(out, "$%02x", (uint8_t)name.at[i]);
    }
}

const char *ptx_space_name(int space) {
    static const char names[][8] = {
        [SPACE_GLOBAL] = ".global", [SPACE_SHARED] = ".shared", [SPACE_CONSTANT] = ".const", [SPACE_LOCAL] = ".local"};
    return names[space];
}

const char *ptx_linkage(const LirSymbol *symbol) {
    if (!symbol->is_defined) return ".extern ";
    if (symbol->is_weak) return ".weak ";
    if (symbol->is_public) return ".visible ";
    return "";
}

int ptx_param_bits(LirType type, bool is_kernel) {
    int bits = lane_bits(type.lane);
    if (is_kernel || lane_is_float(type.lane)) return bits;
    return (int)max64(bits, 32);
}

void ptx_print_param_name(Buffer *out, PtxParamName name) {
    put_string(out, name.stem);
    if (name.number != UNNUMBERED) put_int(out, name.number);
}

// A function's f16 or bf16 is an array of two bytes, as LLVM and CUDA's `__half` have it.
void ptx_declare_param(Buffer *out, LirType type, bool is_kernel, PtxParamName name) {
    if (is_half(type.lane) && !is_kernel) {
        put_string(out, ".param .align 2 .b8 ");
        ptx_print_param_name(out, name);
        put_string(out, "[2]");
    } else {
        put_format(out, ".param .b%d ", ptx_param_bits(type, is_kernel));
        ptx_print_param_name(out, name);
    }
}

void ptx_print_signature(Buffer *out, const LirSymbol *symbol) {
    put_format(out, "\n%s%s ", ptx_linkage(symbol), symbol->is_kernel ? ".entry" : ".func");
    if (symbol->result.form != FORM_NONE) {
        put_char(out, '(');
        ptx_declare_param(out, symbol->result, false, (PtxParamName){"$result", UNNUMBERED});
        put_string(out, ") ");
    }
    ptx_print_name(out, symbol);
    put_char(out, '(');
    for (int i = 0; i < symbol->parameters.count; i++) {
        if (i > 0) put_char(out, ',');
        put_string(out, i % PARAMS_PER_LINE == 0 ? "\n    " : " ");
        ptx_declare_param(out, symbol->parameters.at[i].type, symbol->is_kernel, (PtxParamName){"$param", i});
    }
    put_char(out, ')');
}
