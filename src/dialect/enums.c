// How the enumerations of arith and vector are spelt.
#include "dialect/enums.h"

#include "ir/op_def.h"

const EnumDef int_predicate_enum = {"arith.cmpi", ENUM_I64, "eq ne slt sle sgt sge ult ule ugt uge"};
const EnumDef float_predicate_enum = {"arith.cmpf", ENUM_I64,
                                      "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true"};
const EnumDef fast_math_enum = {"arith.fastmath", ENUM_ANGLED,
                                "none fast=127 reassoc=1 nnan ninf nsz arcp contract afn", ","};
const EnumDef overflow_enum = {"arith.overflow", ENUM_ANGLED, "none nsw=1 nuw", ", "};
const EnumDef rounding_enum = {"arith.rounding", ENUM_I32,
                               "to_nearest_even downward upward toward_zero to_nearest_away"};

const EnumDef atomic_kind_enum = {
    "arith.atomic_kind", ENUM_I64,
    "addf addi andi assign maximumf maxnumf maxs maxu minimumf minnumf mins minu mulf muli ori xori"};

const EnumDef combining_kind_enum = {"vector.kind", ENUM_ANGLED,
                                     "add mul minui minsi minnumf maxui maxsi maxnumf and or xor minimumf maximumf"};
const EnumDef iterator_type_enum = {"vector.iterator_type", ENUM_ANGLED, "parallel reduction"};
const EnumDef punctuation_enum = {"vector.punctuation", ENUM_ANGLED, "no_punctuation newline comma open close"};

bool kind_combines(CombiningKind kind, const Type *element) {
    bool is_for_floats =
        kind == COMBINE_MINNUMF || kind == COMBINE_MAXNUMF || kind == COMBINE_MINIMUMF || kind == COMBINE_MAXIMUMF;
    bool is_for_both = kind == COMBINE_ADD || kind == COMBINE_MUL;
    if (element->kind == TYPE_FLOAT) return is_for_floats || is_for_both;
    return (element->kind == TYPE_INTEGER || element->kind == TYPE_INDEX) && !is_for_floats;
}

CombiningKind atomic_combining_kind(AtomicKind kind) {
    static const uint8_t kinds[] = {
        [ATOMIC_ADDF] = COMBINE_ADD,          [ATOMIC_ADDI] = COMBINE_ADD,        [ATOMIC_MULF] = COMBINE_MUL,
        [ATOMIC_MULI] = COMBINE_MUL,          [ATOMIC_MAXS] = COMBINE_MAXSI,      [ATOMIC_MINS] = COMBINE_MINSI,
        [ATOMIC_MAXU] = COMBINE_MAXUI,        [ATOMIC_MINU] = COMBINE_MINUI,      [ATOMIC_MAXNUMF] = COMBINE_MAXNUMF,
        [ATOMIC_MAXIMUMF] = COMBINE_MAXIMUMF, [ATOMIC_MINNUMF] = COMBINE_MINNUMF, [ATOMIC_MINIMUMF] = COMBINE_MINIMUMF,
        [ATOMIC_ANDI] = COMBINE_AND,          [ATOMIC_ORI] = COMBINE_OR,          [ATOMIC_XORI] = COMBINE_XOR,
    };
    return kinds[kind];
}
