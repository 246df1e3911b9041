"""choices.py SEED COUNT writes a program that reaches every row of src/aarch64/select/choices.c, on corner values.
COUNT random cases each of bit fields, fixed point and conditions follow the listed ones.

A case is an expression in a, b and c, which have one of the case's types. `+x` after a type says that the assembly must
hold the instruction x, and `-x` that it must not. Each op is MLIR's of the same name; `Function` has the rest.
"""

# A test needs no annotations.
# ruff: noqa: ANN001, ANN002, ANN003, ANN201, ANN202, ANN204
# mypy: allow-untyped-defs

import random
import re
import sys

INTS = "16xi8 8xi16 4xi32 2xi64"
NARROW = "16xi8 8xi16 4xi32"
SVE_INTS = "[16]xi8 [8]xi16 [4]xi32 [2]xi64"
ALL_INTS = f"i32 i64 {INTS} {SVE_INTS}"
FLOATS = "f16 f32 f64 8xf16 4xf32 2xf64 [8]xf16 [4]xf32 [2]xf64"
PRODUCT = "muli(ext(a), ext(b))"
ROUNDED = f"shrsi(addi({PRODUCT}, 1 << bits - 2), bits - 1)"
AMOUNT = "uext(andi(c, 2 * bits - 1))"

CASES = [
    *((f"{op}(a, b)", ALL_INTS) for op in "addi subi muli andi ori xori minsi maxsi minui maxui".split()),
    *((f"{op}(a, 12)", "i32 i64 8xi16 [4]xi32") for op in "addi subi andi ori xori".split()),
    *((f"{op}(a, {by})", ALL_INTS) for op in ("shli", "shrui", "shrsi") for by in ("3", "andi(b, 7)")),
    *((f"{op}(a)", ALL_INTS) for op in ("absi", "ctlz", "ctpop")),
    *((f"{op}(a, ori(andi(b, 63), 1))", "i32 i64 [4]xi32") for op in ("divsi", "divui")),
    *((f"{op}(a, 0)", "i32 i64 -cmp") for op in ("minsi", "maxsi")),
    *((f"xori(xori({op}(a, b), a), b)", "2xi64 +bsl") for op in "minsi maxsi minui maxui".split()),
    *((f"{op}(a, {x})", "i32 i64 4xi32 [4]xi32") for op in ("addi", "subi") for x in ("muli(b, c)", "shli(b, 2)")),
    *((f"high_half(a, b, '{sign}')", "i64 [4]xi32") for sign in "su"),
    ("subi(splat(0), a)", ALL_INTS),
    ("addi(subi(splat(0), muli(a, b)), 100)", "i64 4xi32 -neg"),
    *((f"xori(a, {number})", "4xi32 -dup") for number in (0x12FF, 0x12FFFF, -0x800000)),
    ("uext(addi(a, b))", "i32 -ubfx"),
    ("uext(a)", "i32 +ubfx"),
    ("xori(a, -1)", "i32 4xi32"),
    ("andi(a, xori(b, -1))", "i64 4xi32 [4]xi32 +bic"),
    ("ori(a, shli(b, 5))", "i32 i64"),
    ("muli(a, lane(b, 1))", "8xi16 4xi32"),
    ("addi(c, muli(a, lane(b, 3)))", "8xi16 4xi32 +mla"),
    ("addi(a, shrsi(b, 3))", f"{INTS} +ssra"),
    ("addi(a, shrui(b, 3))", f"{INTS} +usra"),
    ("looped(a, lambda f, x: f.plain('shrsi', f.plain('shli', x, 4), 4))", "16xi8 +tbl"),
    ("shrsi(shli(addi(a, b), 16), 16)", "[4]xi32 +sxth"),
    ("addi(evens(a, b), odds(a, b))", f"{INTS} +addp"),
    ("addf(evens(a, b), odds(a, b))", "4xf32 +faddp"),
    *((f"{op}{sign}i(evens(a, b), odds(a, b))", f"{NARROW} +{sign}{op}p") for op in ("min", "max") for sign in "su"),
    ("maxsi(evens(a, b), odds(b, a))", "4xi32 -smaxp"),
    *((f"{op}imumf(evens(a, b), odds(a, b))", f"8xf16 4xf32 2xf64 +f{op}p") for op in ("min", "max")),
    *((f"{op}numf(evens(x := addf(a, c), y := addf(b, c)), odds(x, y))", f"4xf32 +f{op}nmp") for op in ("min", "max")),
    ("small_float(a, 'f4E2M1FN')", "16xi8 +tbl"),
    ("look_up(andi(a, 31))", "16xi8 +tbx"),
    # Widening
    *(
        (text.replace("EXT", extension), types)
        for extension in ("ext", "uext")
        for text, types in [
            ("EXT(a)", f"{NARROW} [16]xi8 [4]xi32"),
            *((f"{op}(EXT(a), EXT(b))", NARROW) for op in ("addi", "subi", "muli")),
            *((f"{op}(shli(ext(c), 9), EXT(b))", NARROW) for op in ("addi", "subi")),
            *((f"{op}(shli(ext(c), 9), muli(EXT(a), EXT(b)))", NARROW) for op in ("addi", "subi")),
            ("muli(EXT(a), EXT(lane(b, 1)))", "8xi16 4xi32"),
            ("addi(shli(ext(c), 9), muli(EXT(a), lane(EXT(b), 3)))", "8xi16 4xi32"),
            ("absi(subi(EXT(a), EXT(b)))", f"{NARROW} -sub -abs"),
            ("absi(EXT(a))", NARROW),
            ("pairs(EXT(a))", f"{NARROW} -addp"),
            ("addi(pairs(EXT(a)), pairs(EXT(b)))", f"{NARROW} -add"),
            ("muli(EXT(a), 77)", "8xi16 4xi32 -mul"),
            ("muli(EXT(a), (1 << bits) + 77)", "8xi16 -mull"),
        ]
    ),
    ("absi(subi(ext(a), uext(b)))", "16xi8"),
    ("subi(maxsi(a, b), minsi(a, c))", "16xi8 -sabd"),
    ("muli(ext(a), uext(shrui(b, 1)))", "8xi16 +smull"),
    ("muli(ext(a), uext(b))", "8xi16 -smull"),
    # Fixed point
    (f"trunc(minsi(shrsi({PRODUCT}, bits - 1), most))", "8xi16 4xi32 4xi16 +sqdmulh -smull -uzp1"),
    (f"trunc(clamp(shrsi({PRODUCT}, bits - 1), least, most))", "8xi16 4xi32 +sqdmulh -sqxtn"),
    (f"trunc(minsi({ROUNDED}, most))", "8xi16 4xi32 +sqrdmulh -smull"),
    (f"minsi({ROUNDED.replace('(b)', '(lane(b, 1))')}, most)", "8xi16 4xi32 +sqrdmulh"),
    (f"trunc({ROUNDED.replace('ext(b)', '12345')})", "8xi16 4xi32 +sqrdmulh"),
    (f"trunc({ROUNDED})", "8xi16 4xi32 -sqrdmulh"),  # the least number squared wraps
    (f"trunc(minsi({ROUNDED}, most - 1))", "4xi32"),
    (f"trunc(minsi(shrsi({PRODUCT}, bits - 2), most))", "8xi16 -sqdmulh"),
    (f"trunc(minsi(shrsi({PRODUCT}, bits - 1), most))", "16xi8 -sqdmulh"),
    ("trunc(shrsi(addi(ext(a), 4), 3))", f"{NARROW} +srshr"),
    ("trunc(shrui(addi(uext(a), 4), 3))", f"{NARROW} +urshr"),
    ("trunc(shrui(addi(addi(uext(a), uext(b)), 1), 1))", f"{NARROW} +urhadd -uzp1"),
    ("shrsi(addi(addi(ext(a), ext(b)), 1), 1)", f"{NARROW} +srhadd"),
    ("shrui(addi(addi(ext(a), ext(b)), 1), 1)", "8xi16 -srhadd"),  # the shift drops the sign
    ("trunc(shrui(addi(addi(uext(a), uext(b)), 2), 2))", f"{NARROW} -urhadd +rshrn"),
    *((f"trunc({op}(a, 5))", "16xi16 8xi16 8xi32 4xi64 +shrn -uzp1") for op in ("shrui", "shrsi")),
    *((f"trunc({op}(a, bits // 2))", "16xi16 8xi32 4xi64 +uzp2 -ushr -sshr") for op in ("shrui", "shrsi")),
    ("trunc(shrsi(a, bits // 2 + 1))", "16xi16 4xi64 -shrn"),  # it keeps a bit that was shifted in
    ("trunc(shrsi(addi(shrsi(a, 1), 1 << bits // 2 - 1), bits // 2))", "16xi16 8xi32 +rshrn"),
    ("muli(ext(evens(a, b)), ext(c))", "16xi8 8xi16 +smull -sshr"),
    ("shrsi(addi(ext(a), 1 << bits), bits + 1)", NARROW),
    ("shrsi(addi(a, 4), 3)", f"{INTS} -srshr"),  # the sum may wrap
    ("shrsi(addi(ext(a), 3), 3)", "4xi32 -srshr"),
    (f"trunc(shrsi(addi(ext(a), shrui(shli(wide(1), {AMOUNT}), 1)), {AMOUNT}))", "4xi32 8xi16 +srshl"),
    (f"shrui(addi(uext(a), shrui(shli(wide(1), {AMOUNT}), 1)), {AMOUNT})", "4xi32 +urshl"),
    ("shrsi(addi(shrsi(a, 1), shli(splat(1), subi(ori(andi(b, 15), 1), 1))), ori(andi(b, 15), 1))", "4xi32"),
    *(
        (f"trunc(shrsi(addi(ext(a), spread({half})), uext(spread(andi(first(c), 31)))))", f"4xi32 {word}")
        for half, word in [
            ("shrui(shli(splat(1, 'i64'), uext(andi(first(c), 31))), 1)", "+srshl"),
            ("shrui(shli(splat(1, 'i64'), uext(andi(first(b), 31))), 1)", "-srshl"),  # another amount
        ]
    ),
    ("nibble_dot(splat(0, '4xi32'), a, b)", "16xi8 -sshr -tbl"),
    ("nibble_dot(splat(1, '4xi32'), a, b)", "16xi8 +sshr"),  # the sum does not start from zero
    ("nibble_dot(splat(0, '4xi32'), a, b, True)", "16xi8 +sshr"),  # the integers are needed too
    ("trunc(clamp(addi(ext(a), ext(b)), least, most))", f"{NARROW} +sqadd"),
    ("trunc(clamp(subi(ext(a), ext(b)), least, most))", f"{NARROW} +sqsub"),
    ("trunc(minui(addi(uext(a), uext(b)), 2 * most + 1))", f"{NARROW} +uqadd"),
    ("trunc(maxsi(subi(uext(a), uext(b)), 0))", f"{NARROW} +uqsub"),
    ("maxsi(minsi(addi(ext(a), ext(b)), most), least)", "8xi16 +sqadd"),
    ("minui(addi(uext(a), uext(b)), 2 * most + 1)", "8xi16 +uqadd"),
    ("trunc(minsi(addi(ext(a), ext(b)), most))", "8xi16 -sqadd"),  # nothing clamps it from below
    *((f"saturating('{op}', a, b)", f"{INTS} [4]xi32") for op in "sadd uadd ssub usub".split()),
    ("trunc(clamp(a, least >> bits // 2, most >> bits // 2))", "8xi32 16xi16 4xi64 4xi32 +sqxtn"),
    ("trunc(clamp(a, 0, 65535))", "8xi32 +sqxtun"),
    ("trunc(clamp(shrsi(a, 6), -32768, 32767))", "8xi32 +sqshrn"),
    ("trunc(clamp(shrsi(a, 6), 0, 65535))", "8xi32 +sqshrun"),
    ("trunc(clamp(shrsi(addi(shrsi(a, 1), 32), 6), -32768, 32767))", "8xi32 +sqrshrn"),
    ("trunc(clamp(shrsi(addi(shrsi(a, 1), 32), 6), 0, 65535))", "8xi32 +sqrshrun"),
    ("trunc(clamp(shrsi(a, 20), -32768, 32767))", "8xi32 -sqshrn"),
    # Fields of bits
    ("ori(andi(a, 15), shli(b, 4))", f"{INTS} +sli -and"),
    ("ori(andi(a, 15), shli(andi(shrui(b, 2), 3), 4))", "16xi8 8xi16 +sli"),
    ("ori(shrui(a, 4), shli(andi(shrui(b, 4), 3), 4))", "16xi8 +sri"),
    ("ori(shli(shrui(b, 6), 4), shrui(a, 4))", "16xi8"),
    ("ori(andi(a, 5), shli(andi(b, 9), 3))", "16xi8 4xi32"),
    ("ori(andi(a, 31), shli(b, 4))", "16xi8 -sli"),  # they overlap
    # Conditions
    *((f"select(cmpi('{how}', a, b), a, c)", "i32 i64 4xi32 [4]xi32") for how in ("eq", "ne", "slt", "uge", "ule")),
    *((f"select(cmpf('{how}', a, b), a, c)", "f32 4xf32 [4]xf32") for how in ("olt", "une", "uno")),
    *((f"select(cmpi('ne', {bits}, 0), a, c)", f"{INTS} +cmtst -and -mvn") for bits in ("a", "andi(a, b)")),
    *(
        (f"select(cmpi('{how}', {x}(a), {y}(b)), a, c)", "16xi8" + " -sxtl -uxtl" * (x == y))
        for how in ("slt", "sge", "ult", "eq")
        for x, y in [("ext", "ext"), ("uext", "uext"), ("ext", "uext")]
    ),
    ("select(cmpi('slt', a, b), c, splat(5))", "4xi32 +bif"),
    ("select(cmpi('slt', a, 0), splat(7), splat(5))", "4xi32 +bsl"),
    ("subi(select(cmpi('sgt', c, 0), a, b), select(cmpi('sgt', c, 0), b, a))", "4xi32 +bit"),
    ("select(cmpi('eq', andi(a, 6), 0), b, splat(0))", "i32 i64 +tst"),
    *(
        (user.replace("TEST", f"{first}({second}(cmpi('{x}', a, b), cmpi('{y}', b, {bound})), {last})"), types)
        for user, types in [
            ("select(TEST, a, c)", "i32 i64 -cset"),
            ("branch(TEST, a, c)", "i64 -cset"),
            ("flag(TEST)", "i32"),
        ]
        for first, second, x, y, bound, last in [
            ("andi", "andi", "slt", "ne", 1, "cmpi('ugt', c, a)"),
            ("ori", "andi", "uge", "sle", -2, "negated(cmpi('sge', c, 1000))"),
            ("andi", "ori", "eq", "ult", 31, "cmpi('sgt', c, 0)"),
            ("ori", "ori", "sgt", "eq", 32, "cmpi('ule', c, b)"),
        ]
    ),
    ("select(ori(cmpf('olt', a, b), andi(cmpf('oge', b, c), cmpf('une', a, c))), a, c)", "f32 f64 +fccmp"),
    ("flag(negated(cmpf('olt', a, b)))", "f32"),
    ("select(andi(low_bit(a), cmpi('slt', b, c)), a, c)", "i32"),
    ("branch(cmpi('ne', andi(a, 1 << bits - 2), 0), b, c)", "i32 i64 +tb"),
    ("branch(cmpi('slt', a, 0), b, c)", "i32 i64 +tb"),
    ("branch(cmpi('sgt', a, -1), b, c)", "i32 i64 +tb"),
    ("branch(cmpi('ugt', a, 0), b, c)", "i32 i64 +cb"),
    ("branch(low_bit(shrui(a, 3)), b, c)", "i32 i64 +tb"),
    *((f"select({op}(cmpi('slt', a, b), cmpi('ult', b, c)), a, c)", "[4]xi32") for op in ("andi", "ori", "xori")),
    ("select(select(cmpi('slt', a, b), cmpi('ult', b, c), cmpi('sgt', a, c)), a, c)", "[4]xi32"),
    ("select(cmpi('slt', a, b), ext(a), ext(c))", "[4]xi32"),
    *(
        (f"select(cmpi('slt', b, c), {result}, a)", "[4]xi32 [16]xi8 -sel")
        for result in ["addi(b, a)", "subi(a, b)", "muli(b, a)", "maxsi(c, a)", "addi(a, muli(b, c))", "absi(a)"]
    ),
    *(
        (f"select(cmpf('olt', b, c), {result}, a)", "[4]xf32 [8]xf16 -sel")
        for result in ["addf(b, a)", "subf(a, b)", "mulf(a, b)", "maximumf(b, a)", "fma(b, c, a)", "fma(negf(b), c, a)"]
    ),
    ("xori(select(cmpi('slt', b, c), muli(a, b), a), a)", "[4]xi32 -sel"),  # the other factor is the one to overwrite
    ("select(cmpi('slt', b, c), subi(b, a), a)", "[4]xi32 +sel"),
    ("select(cmpi('slt', b, 0), select(cmpi('slt', c, 0), muli(a, b), a), a)", "[4]xi32"),
    # Floats
    *((f"{op}(a, b)", FLOATS) for op in "addf subf mulf minimumf maximumf".split()),
    *((f"{op}(addf(absf(a), 1.0), b)", FLOATS) for op in ("minnumf", "maxnumf")),
    *((f"{op}(a)", FLOATS) for op in "negf absf floor ceil trunc_float round roundeven".split()),
    *((f"{op}(c, mulf(a, b))", FLOATS) for op in ("addf", "subf")),
    *((f"{op}(c, mulf(a, lane(b, 1)))", "8xf16 4xf32 2xf64") for op in ("addf", "subf")),
    ("divf(a, addf(absf(b), 1.0))", FLOATS),
    ("sqrt(absf(a))", FLOATS),
    ("fma(a, b, c)", FLOATS),
    ("fma(negf(a), b, c)", FLOATS),
    ("fma(a, b, splat(1.5))", "[4]xf32 +fmad"),
    ("fma(a, a, splat(1.5))", "[4]xf32"),
    ("addf(negf(a), a)", "[4]xf32"),
    ("subf(divf(a, addf(absf(b), 1.0)), maximumf(a, b))", "[4]xf32 +movprfx"),
    ("addf(fma(a, a, a), a)", "[4]xf32"),
    ("fma(a, lane(b, 1), c)", "8xf16 4xf32"),
    ("mulf(a, lane(b, 1))", "8xf16 4xf32"),
    ("fma(first(a), first(b), negf(first(c)))", "8xf16 4xf32 2xf64 +fmla"),
    ("addf(mulf(first(a), first(b)), negf(first(c)))", "4xf32 +fmla"),
    ("subf(negf(first(c)), mulf(first(a), first(b)))", "4xf32 +fmls"),
    ("mulf(ext(a), ext(b))", "8xf16 +fmlal -fcvtl"),
    *((f"bf16_dot(a, b, {lanes})", "8xf32 +bfmlalb +bfmlalt -bfdot -dup") for lanes in ([*range(8)], [2, 3] * 4)),
    *((f"divf(a, {power})", "f32 8xf16 4xf32 [2]xf64 -fdiv") for power in (8.0, -0.25)),
    ("divf(a, 6.0)", "f32 4xf32 +fdiv"),
    ("mulf(first(a), first(b))", "8xf16 4xf32 2xf64"),
    ("copysign(a, b)", "4xf32"),
    ("round(mulf(rough_rsqrt(addf(absf(a), 1.0)), 0.25))", "4xf32 +frsqrte"),
    *((f"fma(ext(a), {b}, ext(c))", "8xf16 +fmlal") for b in ("ext(b)", "ext(lane(b, 5))")),
    *((f"addf(ext(c), mulf(ext(a), {b}))", "8xf16 +fmlal") for b in ("ext(b)", "ext(lane(b, 5))")),
    ("mulf(ext(a), ext(lane(b, 5)))", "8xf16 4xf32 +fcvt"),
    ("first(ext(a))", "2xf16 -fcvtl"),
    ("mulf(ext(a), ext(b))", "2xf16 -fcvt"),
    ("complex_product(a, b, 'subf')", "8xf32 16xf16 4xf64 +fcmla -uzp1"),
    ("absf(complex_product(a, b, 'subf', 'fastmath<contract, nsz>'))", "8xf32 +fcmla"),
    ("complex_product(a, b, 'addf')", "8xf32 -fcmla"),
    ("complex_product(a, b, 'subf', '')", "8xf32 -fcmla"),  # nothing may fuse
    ("ext(a)", "f16 f32 8xf16 4xf32 [4]xf16"),
    ("trunc(a)", "f32 f64 8xf32 4xf64 [4]xf32"),
    ("cast('truncf', a, 'bf16')", "f32 8xf32"),
    ("cast('extf', cast('truncf', a, 'bf16'), 'f32')", "8xf32"),
    *((f"to_float('{op}', a)", "i32 i64 8xi16 4xi32 [4]xi32") for op in ("sitofp", "uitofp")),
    *((f"spread(to_float('{op}', reduce('add', a)))", "4xi32 2xi64 -umov") for op in ("sitofp", "uitofp")),
    ("spread(to_float('sitofp', first(muli(a, b))))", "4xi32 -umov"),
    ("spread(cast('sitofp', reduce('add', a), 'f64'))", "4xi32 +umov"),
    ("spread(to_float('sitofp', subi(reduce('add', a), shli(reduce('add', b), 5))))", "4xi32 -umov"),
    *((f"cast('{op}', a, 'f32')", "16xi8 8xi16 +zip1 -scvtf -ucvtf -tbl") for op in ("sitofp", "uitofp")),
    *((f"cast('{op}', a, 'f16')", "16xi8 +zip1 -scvtf -ucvtf -tbl") for op in ("sitofp", "uitofp")),
    ("cast('sitofp', a, 'f16')", "16xi16 +scvtf"),  # they have too many bits
    *((f"cast('uitofp', cast('extsi', a, '{wide}'), 'f32')", "16xi8") for wide in ("i16", "i32", "i64")),
    ("to_float('sitofp', shrsi(shli(muli(a, b), 5), 3))", "4xi32 -sshr"),
    ("to_float('sitofp', shrsi(a, 3))", "4xi32 +sshr"),
    ("mulf(to_float('sitofp', a), 0.0625)", "4xi32 -fmul"),
    ("mulf(to_float('sitofp', a), 0.75)", "4xi32 +fmul"),
    *((f"to_int('fptosi', {op}(a))", "f32 4xf32") for op in "negf floor ceil round roundeven".split()),
    *((f"to_int('fptoui', {op}(absf(a)))", "f32 4xf32") for op in "absf round roundeven".split()),
    # Across lanes
    *((f"reduce('{kind}', a)", f"{INTS} 8xi64 [4]xi32") for kind in "add minsi maxsi minui maxui and or xor".split()),
    *((f"reduce('{kind}', a)", "4xf32 2xf64 8xf64 [4]xf32") for kind in "add minimumf maximumf".split()),
    *((f"reduce('{kind}', absf(a))", "4xf32 [4]xf32") for kind in "minnumf maxnumf".split()),
    ("reduce('add', a, '')", "[4]xf32 +fadda"),
    *(
        (f"dot(c, {x}({a}), {y}({b}))", "16xi8")
        for x, y in [("ext", "ext"), ("uext", "uext"), ("uext", "ext")]
        for a, b in [("a", "b"), ("a", "word(b)"), ("word(a)", "b")]
    ),
    *((f"arm('arm_sve.{op}', a, b, 4)", "[16]xi8") for op in "sdot udot smmla ummla usmmla".split()),
    *((f"arm('arm_sve.{op}', a, b, 4)", "[8]xi16") for op in ("sdot", "udot")),
    ("arm('arm_neon.intr.bfmmla', cast('truncf', a, 'bf16'), cast('truncf', b, 'bf16'), 2)", "8xf32"),
    # Scalable vectors
    *((f"xori(a, {multiple})", "i64") for multiple in ("vscale()", "muli(vscale(), 12)", "shli(vscale(), 3)")),
    *((f"xori(a, muli(vscale(), {factor}))", "i64 -all") for factor in (3, 34, -4)),
    ("addi(a, step())", "[4]xi32 +index"),
    ("select(tail(), a, b)", "[4]xi32 +whilelt"),
    ("addi(a, repeated(muli(first(b), 3)))", "[4]xi32"),
    ("scalable_splat(first(addi(b, c)))", "4xi32"),
    ("addf(a, repeated(negf(first(b))))", "[4]xf32"),
    *((f"quad(addi(a, b), {number})", "[4]xi32") for number in (0, 1, 5)),
    ("evens(a, b)", "[4]xi32 +uzp1"),
    ("interleaved(a, b)", "[4]xi32 +zip1"),
]

# These take other rows on a CPU that has no extensions.
PLAIN_CASES = [
    ("muli(a, b)", "2xi64 +umov"),
    ("minsi(a, b)", "2xi64 +cmgt"),
    ("maxui(a, b)", "2xi64 +cmhi"),
    ("dot_of_all(ext(a), ext(b))", "32xi8 +sadalp"),
    ("dot_of_all(uext(a), uext(b))", "32xi8 +uadalp"),
]


def random_field(rng, name, bits):
    for _ in range(rng.randrange(4)):
        run = (1 << rng.randrange(1, bits - 1)) - 1
        mask = rng.choice([run, ~run, run & ~(run >> rng.randrange(1, bits))])
        op = rng.choice(["andi", "shli", "shrui"])
        name = f"{op}({name}, {mask if op == 'andi' else rng.choice([2, 4, bits // 2, rng.randrange(bits)])})"
    return name


def random_fixed_point(rng, bits):
    """What the rules for fixed point look for, with each number right or just wrong."""

    def near(*numbers):
        return rng.choice(numbers) + rng.choice([0, 0, 0, 0, 1, -1])

    x, y = (f"{rng.choice(['ext', 'ext', 'uext'])}({name})" for name in "ab")
    value = rng.choice([x, f"addi({x}, {y})", f"subi({x}, {y})", f"muli({x}, {y})", f"muli({x}, {near(-99, 127)})"])
    shift = near(bits - 1, 3)
    if rng.randrange(3):
        rounded = rng.choice([value, f"addi({value}, {near(1 << shift - 1)})"])
        value = f"{rng.choice(['shrsi', 'shrsi', 'shrui'])}({rounded}, {shift})"
    low, high = rng.choice([("least", "most"), ("0", "2 * most + 1")])
    bounds = [("maxsi", low), (rng.choice(["minsi", "minsi", "minui"]), high)]
    for op, bound in rng.sample(bounds, rng.randrange(3)):
        value = f"{op}({value}, {bound} + {near(0)})"
    return rng.choice([value, f"trunc({value})"])


def random_condition(rng, depth):
    if not depth:
        how = rng.choice("eq ne slt sle sgt sge ult ule ugt uge".split())
        left = rng.choice([*"abc", "andi(a, 4)", "andi(b, 12)"])
        right = rng.choice([*"abc", 0, 0, -1, 1, 31, 32, -31, -32, 4096])
        return rng.choice([f"cmpi('{how}', {left}, {right})"] * 5 + ["low_bit(c)"])
    parts = random_condition(rng, depth - 1), random_condition(rng, rng.randrange(depth))
    joined = f"{rng.choice(['andi', 'ori', 'andi', 'ori', 'xori'])}({', '.join(rng.sample(parts, 2))})"
    return rng.choice([joined, joined, f"negated({joined})"])


def random_cases(rng, count):
    for _ in range(count):
        type = rng.choice(NARROW.split())
        yield f"ori({random_field(rng, 'a', bits_of(type))}, {random_field(rng, 'b', bits_of(type))})", type
        yield random_fixed_point(rng, bits_of(type)), type
        user = rng.choice(["select({}, a, c)", "select({}, splat(0), c)", "branch({}, a, c)", "flag({})"])
        yield user.format(random_condition(rng, rng.randrange(4))), rng.choice(["i32", "i64"])


SAMPLES = 32
TRIPS = 256  # in which every sample meets every other, in four lanes
ROOM = 128  # lanes of the samples, which repeat


def parts(type):
    """The lanes as written, which are empty for a scalar, and the element."""
    lanes, _, element = type.rpartition("x")
    return lanes, element


def bits_of(type):
    return int(re.search(r"\d+$", type)[0])


def is_float(type):
    return not parts(type)[1].startswith("i")


def with_element(type, element):
    return f"{parts(type)[0]}x{element}".lstrip("x")


def scaled(type, factor):
    return re.sub(r"\d+", lambda lanes: str(int(int(lanes[0]) * factor)), type, count=1)


def count_of(type):
    return int(parts(type)[0].strip("[]"))


def text(type):
    return f"vector<{type}>" if "x" in type and type != "index" else type


class Value:
    def __init__(self, name, type):
        self.name, self.type = name, type

    def __format__(self, spec):
        return text(self.type) if spec == "t" else self.name


class Function:
    """The body of one case. Its public methods are the words of a case's expression."""

    def __init__(self, type):
        self.type = type
        self.lines = []

    def op(self, line, type):
        self.lines.append(f"%v{len(self.lines)} = {line}")
        return Value(f"%v{len(self.lines) - 1}", type)

    def splat(self, number, type=None):
        type = type or self.type
        return self.op(f"arith.constant {f'dense<{number}>' if text(type) != type else number} : {text(type)}", type)

    def like(self, value, other):
        return other if isinstance(other, Value) else self.splat(other, value.type)

    def plain(self, name, a, *rest, flags="fastmath<contract>"):
        is_math = name in "absi absf ctlz ctpop floor ceil trunc_float round roundeven sqrt fma copysign".split()
        name = f"math.{name.removesuffix('_float')}" if is_math else f"arith.{name}"
        operands = ", ".join(f"{self.like(a, value)}" for value in (a, *rest))
        return self.op(f"{name} {operands} {flags if is_float(a.type) else ''} : {a:t}", a.type)

    def cast(self, op, a, element):
        type = with_element(a.type, element)
        return self.op(f"arith.{op} {a} : {a:t} to {text(type)}", type)

    def resize(self, op, a, factor):
        return self.cast(op, a, f"{'f' if is_float(a.type) else 'i'}{int(bits_of(a.type) * factor)}")

    def ext(self, a):
        return self.resize("extf" if is_float(a.type) else "extsi", a, 2)

    def uext(self, a):
        return self.resize("extui", a, 2)

    def trunc(self, a):
        return self.resize("truncf" if is_float(a.type) else "trunci", a, 0.5)

    def wide(self, number):
        return self.ext(self.splat(number))

    def to_float(self, op, a):
        return self.cast(op, a, f"f{bits_of(a.type)}")

    def to_int(self, op, a):
        return self.cast(op, a, f"i{bits_of(a.type)}")

    def clamp(self, a, low, high):
        return self.plain("minsi", self.plain("maxsi", a, low), high)

    def high_half(self, a, b, sign):
        name = self.op(f"arith.mul{sign}i_extended {a}, {b} : {a:t}", a.type).name
        self.lines[-1] = f"{name}low, {self.lines[-1]}"
        return Value(name, a.type)

    def saturating(self, op, a, b):
        return self.op(f"llvm.intr.{op}.sat({a}, {b}) : ({a:t}, {b:t}) -> {a:t}", a.type)

    def rough_rsqrt(self, a):
        return self.op(f"math.rsqrt {a} fastmath<afn> : {a:t}", a.type)

    def cmpi(self, how, a, b, op="cmpi"):
        return self.op(f"arith.{op} {how}, {a}, {self.like(a, b)} : {a:t}", with_element(a.type, "i1"))

    def cmpf(self, how, a, b):
        return self.cmpi(how, a, b, "cmpf")

    def negated(self, condition):
        return self.plain("xori", condition, 1)

    def low_bit(self, a):
        return self.cast("trunci", a, "i1")

    def flag(self, condition):
        return self.cast("extui", condition, "i32")

    def select(self, condition, a, b):
        return self.op(f"arith.select {condition}, {a}, {b} : {condition:t}, {a:t}", a.type)

    def branch(self, condition, a, b):
        scratch = self.op("memref.get_global @scratch : memref<index>", "index")
        store = f"memref.store %turn, {scratch}[] : memref<index>"  # which no select could do
        arms = f"{{ {store}\n scf.yield {a} : {a:t} }} else {{ scf.yield {b} : {b:t} }}"
        return self.op(f"scf.if {condition} -> {a:t} {arms}", a.type)

    def looped(self, a, body):
        self.lines.append(f"%last = affine.for %i = 0 to %turn iter_args(%x = {a}) -> {a:t} {{")
        result = body(self, Value("%x", a.type))
        self.lines.append(f"affine.yield {result} : {a:t} }}")
        return Value("%last", a.type)

    def shuffle(self, a, b, lanes):
        return self.op(f"vector.shuffle {a}, {b} {list(lanes)} : {a:t}, {b:t}", f"{len(lanes)}x{parts(a.type)[1]}")

    def lane(self, a, number):
        return self.shuffle(a, a, [number] * count_of(a.type))

    def word(self, a):
        return self.shuffle(a, a, [4, 5, 6, 7] * 4)

    def interleaved(self, a, b):
        type = scaled(a.type, 2)
        return self.op(f"vector.interleave {a}, {b} : {a:t} -> {text(type)}", type)

    def deinterleaved(self, a):
        type = scaled(a.type, 0.5)
        name = self.op(f"vector.deinterleave {a} : {a:t} -> {text(type)}", type).name
        self.lines[-1] = f"{name}even, {self.lines[-1]}"
        return Value(f"{name}even", type), Value(name, type)

    def evens(self, a, b):
        if "[" in a.type:
            return self.deinterleaved(self.plain("addi", self.interleaved(a, b), 1))[0]
        return self.shuffle(a, b, range(0, 2 * count_of(a.type), 2))

    def odds(self, a, b):
        return self.shuffle(a, b, range(1, 2 * count_of(a.type), 2))

    def complex_product(self, a, b, real_op, flags="fastmath<contract>"):
        (x, y), (u, v) = self.deinterleaved(a), self.deinterleaved(b)
        xu, yv, xv, yu = (self.plain("mulf", *pair, flags=flags) for pair in [(x, u), (y, v), (x, v), (y, u)])
        return self.interleaved(self.plain(real_op, xu, yv, flags=flags), self.plain("addf", xv, yu, flags=flags))

    def reduce(self, kind, a, flags="fastmath<reassoc>"):
        element = parts(a.type)[1]
        return self.op(
            f"vector.reduction <{kind}>, {a} {flags if is_float(a.type) else ''} : {a:t} into {element}", element
        )

    def rows(self, a, length):
        type = f"{count_of(a.type) // length}x{length}x{parts(a.type)[1]}"
        return self.op(f"vector.shape_cast {a} : {a:t} to {text(type)}", type)

    def pairs(self, a):
        rows, zeros = self.rows(a, 2), self.splat(0, scaled(a.type, 0.5))
        return self.op(f"vector.multi_reduction <add>, {rows}, {zeros} [1] : {rows:t} to {zeros:t}", zeros.type)

    def bf16_dot(self, a, b, lanes_of_b):
        start, a, b = self.splat(1.0, "4xf32"), self.cast("truncf", a, "bf16"), self.cast("truncf", b, "bf16")
        a, b = self.rows(a, 2), self.rows(self.shuffle(b, b, lanes_of_b), 2)
        return self.op(f"vector.contract #rows {a}, {b}, {start} : {a:t}, {b:t} into {start:t}", start.type)

    def look_up(self, indices):
        table = self.op(f"memref.get_global @table : memref<{SAMPLES}xi8>", "index")
        zero, mask = self.splat(0, "index"), self.splat("true", with_element(indices.type, "i1"))
        types = f"memref<{SAMPLES}xi8>, {indices:t}, {mask:t}, {indices:t} into {indices:t}"
        return self.op(f"vector.gather {table}[{zero}][{indices}], {mask}, {indices} : {types}", indices.type)

    def small_float(self, a, name):
        codes = self.cast("trunci", a, f"i{name[1]}")
        return self.cast("extf", self.cast("bitcast", codes, name), "bf16")

    def dot_of_all(self, a, b):
        a, b, start = self.cast("extsi", a, "i32"), self.cast("extsi", b, "i32"), self.splat(1, "i32")
        return self.op(f"vector.contract #all {a}, {b}, {start} : {a:t}, {b:t} into i32", "i32")

    def dot(self, c, a, b):
        start = c if c.type == "4xi32" else self.op(f"vector.bitcast {c} : {c:t} to vector<4xi32>", "4xi32")
        a, b = (self.rows(self.cast("extsi", factor, "i32"), 4) for factor in (a, b))
        return self.op(f"vector.contract #rows {a}, {b}, {start} : {a:t}, {b:t} into {start:t}", start.type)

    def arm(self, op, a, b, widening):
        element = "f32" if is_float(a.type) else f"i{bits_of(a.type) * widening}"
        start = self.splat(1.0 if is_float(a.type) else 1, with_element(scaled(a.type, 1 / widening), element))
        return self.op(f"{op} {start}, {a}, {b} : {a:t} to {start:t}", start.type)

    def vscale(self):
        return self.op(f"arith.index_cast {self.op('vector.vscale', 'index')} : index to i64", "i64")

    def step(self):
        indices = with_element(self.type, "index")
        steps = self.op(f"vector.step : {text(indices)}", indices)
        return self.op(f"arith.index_cast {steps} : {steps:t} to {text(self.type)}", self.type)

    def tail(self):
        type = with_element(self.type, "i1")
        return self.op(f"vector.create_mask %turn : {text(type)}", type)

    def first(self, a):
        return self.op(f"vector.extract {a}[1] : {parts(a.type)[1]} from {a:t}", parts(a.type)[1])

    def repeated(self, a):
        return self.op(f"vector.broadcast {a} : {a:t} to {text(self.type)}", self.type)

    def spread(self, a):
        type = with_element(self.type, a.type)
        return self.op(f"vector.broadcast {a} : {a:t} to {text(type)}", type)

    def nibble_dot(self, sums, a, b, keeps_integers=False):
        for raised, other in [(a, b), (self.plain("shli", a, 4), self.plain("xori", a, b))]:
            sums = self.dot(sums, self.ext(self.plain("shrsi", raised, 4)), self.ext(other))
        floats = self.to_float("sitofp", sums)
        return self.plain("xori", self.cast("bitcast", floats, "i32"), sums) if keeps_integers else floats

    def scalable_splat(self, a):
        return self.op(f"vector.broadcast {a} : {a:t} to vector<[4]x{a.type}>", f"[4]x{a.type}")

    def quad(self, a, number):
        return self.op(f"arm_sve.dupq_lane {a}[{number}] : {a:t}", a.type)


class Words(dict):
    def __init__(self, function, **values):
        super().__init__(values)
        self.function = function

    def __missing__(self, name):
        return getattr(self.function, name, lambda *operands: self.function.plain(name, *operands))


def write_case(name, expression, type, words, attributes):
    """Gives the type of its result, which is made of integers."""
    f, bits = Function(type), bits_of(type)
    most = (1 << bits - 1) - 1
    names = Words(f, **{letter: Value(f"%{letter}", type) for letter in "abc"}, bits=bits, most=most, least=-most - 1)
    result = eval(expression, {}, names)
    if is_float(result.type):
        result = f.cast("bitcast", result, f"i{bits_of(result.type)}")

    print(f"\n// {expression} on {type}\n// HAS-LABEL: {name}:\n// LACKS-LABEL: {name}:")
    for word in words:
        print(f"// HAS: {{{{^.{word[1:]}}}}}" if word[0] == "+" else f"// LACKS-NOT: {{{{{word[1:]}2?[ ,]}}}}")
    print("// LACKS: .cfi_endproc")
    parameters = ", ".join(f"%{letter}: {text(type)}" for letter in "abc")
    print(f"func.func @{name}({parameters}, %turn: index) -> {result:t} {attributes} {{", *f.lines, sep="\n  ")
    print(f"  return {result} : {result:t}\n}}")
    return result.type


def write_driver(name, type, result_type):
    """Calls a case with many samples, and prints a hash of each lane."""
    f, memory = Function(result_type), f"memref<{ROOM}x{parts(type)[1]}>"
    arguments = []
    for letter in "abc":
        at = f.op(f"affine.apply #place_of_{letter}(%trip)", "index")
        load = (
            f"vector.load %samples[{at}] : {memory}, {text(type)}"
            if "x" in type
            else f"memref.load %samples[{at}] : {memory}"
        )
        arguments.append(f.op(load, type).name)
    turn = f.op("affine.apply #turn(%trip)", "index")
    signature = f"({', '.join([text(type)] * 3)}, index) -> {text(result_type)}"
    result = f.op(f"func.call @{name}({', '.join(arguments)}, {turn}) : {signature}", result_type)
    mixed = f.plain("muli", f.plain("addi", Value("%hash", result_type), result), 37)
    mixed = f.plain("xori", mixed, f.plain("shrui", mixed, 5))
    zero = "dense<0>" if "x" in result_type else "0"
    print(f"func.func @try_{name}() {{\n  %samples = memref.get_global @samples_{parts(type)[1]} : {memory}")
    print(f"  %zero = arith.constant {zero} : {result:t}")
    print(f"  %all = affine.for %trip = 0 to {TRIPS} iter_args(%hash = %zero) -> {result:t} {{", *f.lines, sep="\n    ")
    print(f"    affine.yield {mixed} : {result:t}\n  }}\n  vector.print %all : {result:t}\n  return\n}}")


def samples(element, rng):
    if is_float(element):  # small enough for a product and a sum to be exact
        return [0.0, -0.0, *(rng.randrange(-20, 21) / 2 for _ in range(SAMPLES - 2))]
    top = 1 << bits_of(element) - 1
    corners = [0, 1, -1, 2, -2, 3, 31, 32, -top, -top + 1, top - 1, top - 2, top // 2, -top // 2, top // 2 - 1, 100]
    return corners + [rng.randrange(-top, top) >> rng.randrange(bits_of(element)) for _ in range(SAMPLES - 16)]


def main():
    rng = random.Random(int(sys.argv[1]))
    print(f"#place_of_a = affine_map<(t) -> ((4 * t) mod {SAMPLES})>")
    print(f"#place_of_b = affine_map<(t) -> ((4 * t + t floordiv 8) mod {SAMPLES})>")
    print(f"#place_of_c = affine_map<(t) -> ((7 * t + t floordiv 32) mod {SAMPLES})>")
    print("#turn = affine_map<(t) -> (t mod 7)>")
    print("#rows = {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (i, k)>,")
    print('  affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"]}')
    print("#all = {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],")
    print('  iterator_types = ["reduction"]}')
    print("memref.global @scratch : memref<index> = dense<0>")
    print(f'memref.global "private" constant @table : memref<{SAMPLES}xi8> = dense<{samples("i8", rng)}>')
    for element in "i8 i16 i32 i64 f16 f32 f64".split():
        values = samples(element, rng) * (ROOM // SAMPLES)
        print(f"memref.global constant @samples_{element} : memref<{ROOM}x{element}> = dense<{values}>")

    names = []
    for cases, attributes in [
        ([*CASES, *random_cases(rng, int(sys.argv[2]))], ""),
        (PLAIN_CASES, 'attributes {target_cpu = "cortex-a53"}'),
    ]:
        for expression, line in cases:
            words = [word for word in line.split() if word[0] in "+-"]
            for type in line.split()[: -len(words) or None]:
                names.append(f"case{len(names)}")
                write_driver(names[-1], type, write_case(names[-1], expression, type, words, attributes))
    print("func.func @main() {", *(f"call @try_{name}() : () -> ()" for name in names), "return\n}", sep="\n  ")


main()
