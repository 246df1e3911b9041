// What inline assembly may ask of AArch64's registers, under LLVM's names.
#include "aarch64/target.h"

// clang-format off
static const LirAsmConstraint constraints[] = {
    {"r",     {FORM_SCALAR, LANE_I64}, 64,  ALL_REGISTERS, "xw"},
    {"w",     {FORM_VECTOR},           128, ALL_REGISTERS, "vbhsdqz"},
    {"w",     {FORM_SCALABLE},         0,   ALL_REGISTERS, "zbhsdq"},
    {"x",     {FORM_VECTOR},           128, 0xffff,        "vbhsdqz"},
    {"x",     {FORM_SCALABLE},         0,   0xffff,        "zbhsdq"},
    {"y",     {FORM_VECTOR},           128, 0xff,          "vbhsdqz"},
    {"y",     {FORM_SCALABLE},         0,   0xff,          "zbhsdq"},
    {"@3Upa", {FORM_PREDICATE},        0,   0xffff,        "p"},
    {"@3Upl", {FORM_PREDICATE},        0,   0xff,          "p"},
};
// clang-format on

// The frame pointer and the stack pointer cannot be spared.
static const struct {
    const char *letters;
    RegisterSet registers;
} files[CLASS_COUNT] = {
    [CLASS_GENERAL] = {"xw", ~(1U << FRAME_POINTER | 1U << STACK_POINTER)},
    [CLASS_VECTOR] = {"vbhsdqz", ALL_REGISTERS},
    [CLASS_PREDICATE] = {"p", 0xffff},
};

// The 12 of x12; CLASS_SIZE or more if the name is not a letter and a number.
static int number_in(Text name) {
    if (name.count != 2 && name.count != 3) return CLASS_SIZE;
    int number = 0;
    for (int i = 1; i < name.count; i++) {
        if (name.at[i] < '0' || name.at[i] > '9') return CLASS_SIZE;
        number = 10 * number + (name.at[i] - '0');
    }
    return number;
}

static bool add_clobber(LirAssembly *assembly, Text name) {
    bool holds_no_value = text_is(name, "nzcv") || text_is(name, "fpsr") || text_is(name, "ffr");
    if (holds_no_value) return true;
    if (text_is(name, "lr")) name = text_of("x30");

    int number = number_in(name);
    for (int c = 0; c < CLASS_COUNT && number < CLASS_SIZE; c++) {
        if (!strchr(files[c].letters, name.at[0]) || !(files[c].registers & register_bit(number))) continue;
        assembly->clobbers[c] |= register_bit(number);
        return true;
    }
    return false;
}

const LirAsmSyntax a64_asm_syntax = {{constraints, COUNT_OF(constraints)}, add_clobber};
