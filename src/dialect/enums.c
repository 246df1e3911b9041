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
