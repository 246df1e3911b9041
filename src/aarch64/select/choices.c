// Which instruction each neutral one becomes. What has no row here, the target does not have.
#include "aarch64/select/choices.h"

#define SCALAR(lanes) OF_FORM(FORM_SCALAR, lanes)
#define NEON(lanes) OF_FORM(FORM_VECTOR, lanes)
#define SVE(lanes) OF_FORM(FORM_SCALABLE, lanes)
#define MASKS OF_FORM(FORM_PREDICATE, LANES)
#define GENERAL SCALAR(I32 | I64)
#define WIDE NEON(I16 | I32 | I64)
#define ANY_INT (GENERAL | NEON(INTEGERS) | SVE(INTEGERS))
#define ANY_BITS (GENERAL | NEON(LANES) | SVE(LANES))
#define INT_LANES (NEON(INTEGERS) | SVE(INTEGERS))
#define FLOAT_LANES (NEON(FLOATS) | SVE(FLOATS))
#define ANY_FLOAT (SCALAR(FLOATS) | NEON(FLOATS) | SVE(FLOATS))
#define ROWS(...) \
    { (const A64Choice[]){__VA_ARGS__}, sizeof((const A64Choice[]){__VA_ARGS__}) / sizeof(A64Choice) }

// clang-format off
const A64Choices a64_choices[LIR_FIRST_TARGET_OP] = {
    [LIR_ADD] = ROWS(
        {A64_SUB,         {A, LIR_SUB, ZERO, B},                            ANY_INT},
        {A64_ADD_IMM,     {A, ADD_IMM},                                     GENERAL},
        {A64_SUB_IMM,     {A, NEGATED_ADD_IMM},                             GENERAL},
        {A64_SVE_ADD_IMM, {A, ADD_IMM},                                     SVE(INTEGERS)},
        {A64_MADD,        {A, LIR_MUL, B, C},                               GENERAL},
        {A64_ADD_SHIFTED, {A, LIR_SHL, B, SHIFT_IMM},                       GENERAL},
        {A64_SMLAL_LANE,  {A, LIR_MUL, LIR_SWIDEN, B, C + LANE + SWIDE},    NEON(I32 | I64)},
        {A64_UMLAL_LANE,  {A, LIR_MUL, LIR_UWIDEN, B, C + LANE + UWIDE},    NEON(I32 | I64)},
        {A64_SMLAL,       {A, LIR_MUL, LIR_SWIDEN, B, LIR_SWIDEN, C},       WIDE},
        {A64_UMLAL,       {A, LIR_MUL, LIR_UWIDEN, B, LIR_UWIDEN, C},       WIDE},
        {A64_MLA_LANE,    {A, LIR_MUL, B, C + LANE},                        NEON(I16 | I32)},
        {A64_MLA,         {A, LIR_MUL, B, C},                               NEON(I8 | I16 | I32) | SVE(INTEGERS)},
        {A64_SADDL,       {LIR_SWIDEN, A, LIR_SWIDEN, B},                   WIDE},
        {A64_UADDL,       {LIR_UWIDEN, A, LIR_UWIDEN, B},                   WIDE},
        {A64_SADDW,       {A, LIR_SWIDEN, B},                               WIDE},
        {A64_UADDW,       {A, LIR_UWIDEN, B},                               WIDE},
        {A64_SSRA,        {A + SPENT, LIR_ASHR, B, SHIFT_IMM},              NEON(INTEGERS)},
        {A64_USRA,        {A + SPENT, LIR_LSHR, B, SHIFT_IMM},              NEON(INTEGERS)},
        {A64_ADDP,        {EVENS, ODDS},                                    NEON(INTEGERS)},
        {A64_ADD,         {A, B},                                           ANY_INT}),
    [LIR_SUB] = ROWS(
        {A64_NEG,         {ZERO, A},                                        ANY_INT},
        {A64_MSUB,        {A, LIR_MUL, B, C},                               GENERAL},
        {A64_SUB_SHIFTED, {A, LIR_SHL, B, SHIFT_IMM},                       GENERAL},
        {A64_SMLSL,       {A, LIR_MUL, LIR_SWIDEN, B, LIR_SWIDEN, C},       WIDE},
        {A64_UMLSL,       {A, LIR_MUL, LIR_UWIDEN, B, LIR_UWIDEN, C},       WIDE},
        {A64_MLS,         {A, LIR_MUL, B, C},                               NEON(I8 | I16 | I32) | SVE(INTEGERS)},
        {A64_SSUBL,       {LIR_SWIDEN, A, LIR_SWIDEN, B},                   WIDE},
        {A64_USUBL,       {LIR_UWIDEN, A, LIR_UWIDEN, B},                   WIDE},
        {A64_SSUBW,       {A, LIR_SWIDEN, B},                               WIDE},
        {A64_USUBW,       {A, LIR_UWIDEN, B},                               WIDE},
        {A64_SABD,        {LIR_SMAX, A, B, LIR_SMIN, A, B},                 NEON(I8 | I16 | I32)},
        {A64_UABD,        {LIR_UMAX, A, B, LIR_UMIN, A, B},                 NEON(I8 | I16 | I32)},
        {A64_SUB,         {A, B},                                           ANY_INT}),
    [LIR_MUL] = ROWS(
        {A64_SMULL_LANE,  {LIR_SWIDEN, A, B + LANE + SWIDE},                NEON(I32 | I64)},
        {A64_UMULL_LANE,  {LIR_UWIDEN, A, B + LANE + UWIDE},                NEON(I32 | I64)},
        {A64_SMULL,       {LIR_SWIDEN, A, LIR_SWIDEN, B},                   WIDE},
        {A64_UMULL,       {LIR_UWIDEN, A, LIR_UWIDEN, B},                   WIDE},
        {MAY_DO,          {LIR_SWIDEN, A, B},                               WIDE, .by = multiply_long_by_splat},
        {MAY_DO,          {LIR_UWIDEN, A, B},                               WIDE, .by = multiply_long_by_splat},
        {A64_MUL_LANE,    {A, B + LANE},                                    NEON(I16 | I32)},
        {A64_MUL_AS_SVE,  {A, B},                                           NEON(I64), FEATURE_SVE},
        {SEVERAL,         {A, B},                                           NEON(I64), .by = multiply_64_by_lanes},
        {MAY_DO,          {LIR_VSCALE, ANY_IMM},                            SCALAR(I64), .by = multiple_of_vscale},
        {A64_MUL,         {A, B},                                           ANY_INT}),
    [LIR_SMULH] = ROWS({A64_SMULH, {A, B}, SCALAR(I64) | SVE(INTEGERS)}),
    [LIR_UMULH] = ROWS({A64_UMULH, {A, B}, SCALAR(I64) | SVE(INTEGERS)}),
    [LIR_SADD_SAT] = ROWS({A64_SQADD, {A, B}, INT_LANES}),
    [LIR_UADD_SAT] = ROWS({A64_UQADD, {A, B}, INT_LANES}),
    [LIR_SSUB_SAT] = ROWS({A64_SQSUB, {A, B}, INT_LANES}),
    [LIR_USUB_SAT] = ROWS({A64_UQSUB, {A, B}, INT_LANES}),
    [LIR_SDIV] = ROWS({A64_SDIV, {A, B}, GENERAL | SVE(I32 | I64)}),
    [LIR_UDIV] = ROWS({A64_UDIV, {A, B}, GENERAL | SVE(I32 | I64)}),
    [LIR_SMIN] = ROWS(
        {SEVERAL,         {A, ZERO},                                        GENERAL, .by = clamp_at_zero},
        {SEVERAL,         {A, B},                                           GENERAL, .by = scalar_extreme},
        {MAY_DO,          {A, ANY_IMM},                                     WIDE, .by = saturate_by_clamp},
        {A64_SMINP,       {EVENS, ODDS},                                    NEON(I8 | I16 | I32)},
        {A64_SMIN_AS_SVE, {A + SPENT, B},                                   NEON(I64), FEATURE_SVE},
        {SEVERAL,         {A, B},                                           NEON(I64), .by = extreme_of_words},
        {A64_SMIN,        {A, B},                                           INT_LANES & ~NEON(I64)}),
    [LIR_SMAX] = ROWS(
        {SEVERAL,         {A, ZERO},                                        GENERAL, .by = clamp_at_zero},
        {SEVERAL,         {A, B},                                           GENERAL, .by = scalar_extreme},
        {MAY_DO,          {A, ANY_IMM},                                     WIDE, .by = saturate_by_clamp},
        {A64_SMAXP,       {EVENS, ODDS},                                    NEON(I8 | I16 | I32)},
        {A64_SMAX_AS_SVE, {A + SPENT, B},                                   NEON(I64), FEATURE_SVE},
        {SEVERAL,         {A, B},                                           NEON(I64), .by = extreme_of_words},
        {A64_SMAX,        {A, B},                                           INT_LANES & ~NEON(I64)}),
    [LIR_UMIN] = ROWS(
        {SEVERAL,         {A, B},                                           GENERAL, .by = scalar_extreme},
        {MAY_DO,          {A, ANY_IMM},                                     WIDE, .by = saturate_by_clamp},
        {A64_UMINP,       {EVENS, ODDS},                                    NEON(I8 | I16 | I32)},
        {A64_UMIN_AS_SVE, {A + SPENT, B},                                   NEON(I64), FEATURE_SVE},
        {SEVERAL,         {A, B},                                           NEON(I64), .by = extreme_of_words},
        {A64_UMIN,        {A, B},                                           INT_LANES & ~NEON(I64)}),
    [LIR_UMAX] = ROWS(
        {SEVERAL,         {A, B},                                           GENERAL, .by = scalar_extreme},
        {A64_UMAXP,       {EVENS, ODDS},                                    NEON(I8 | I16 | I32)},
        {A64_UMAX_AS_SVE, {A + SPENT, B},                                   NEON(I64), FEATURE_SVE},
        {SEVERAL,         {A, B},                                           NEON(I64), .by = extreme_of_words},
        {A64_UMAX,        {A, B},                                           INT_LANES & ~NEON(I64)}),
    [LIR_ABS] = ROWS(
        {SEVERAL,         {A},                                              GENERAL, .by = scalar_abs},
        {A64_ABS,         {A},                                              INT_LANES}),
    [LIR_CLZ] = ROWS({A64_CLZ, {A}, ANY_INT & ~NEON(I64)}),
    [LIR_POPCOUNT] = ROWS(
        {A64_CNT,         {A},                                              NEON(I8) | SVE(INTEGERS)},
        {SEVERAL,         {A},                                              GENERAL | WIDE, .by = count_bits}),

    [LIR_AND] = ROWS(
        {MAY_DO,          {CONDITION, B},                                   SCALAR(I32), .by = chain_of_conditions},
        {A64_AND_IMM,     {A, LOGIC_IMM},                                   GENERAL},
        {A64_SVE_AND_IMM, {A, LOGIC_IMM},                                   SVE(INTEGERS)},
        {A64_BIC,         {A, LIR_XOR, B, ONES},                            ANY_BITS},
        {A64_AND,         {A, B},                                           ANY_BITS},
        {A64_AND_MASKS,   {A, B},                                           MASKS}),
    [LIR_OR] = ROWS(
        {MAY_DO,          {CONDITION, B},                                   SCALAR(I32), .by = chain_of_conditions},
        {A64_ORR_IMM,     {A, LOGIC_IMM},                                   GENERAL},
        {A64_ORR_SHIFTED, {A, LIR_SHL, B, SHIFT_IMM},                       GENERAL},
        {MAY_DO,          {A, B},                                           NEON(INTEGERS), .by = insert_bit_field},
        {A64_ORR,         {A, B},                                           ANY_BITS},
        {A64_ORR_MASKS,   {A, B},                                           MASKS}),
    [LIR_XOR] = ROWS(
        {MAY_DO,          {CONDITION, B},                                   SCALAR(I32), .by = chain_of_conditions},
        {A64_MVN,         {A, ONES},                                        GENERAL | NEON(LANES)},
        {A64_EOR_IMM,     {A, LOGIC_IMM},                                   GENERAL},
        {A64_EOR,         {A, B},                                           ANY_BITS},
        {A64_EOR_MASKS,   {A, B},                                           MASKS}),
    [LIR_SHL] = ROWS(
        {MAY_DO,          {LIR_VSCALE, SHIFT_IMM},                          SCALAR(I64), .by = multiple_of_vscale},
        {A64_SHL,         {A, SHIFT_IMM},                                   NEON(INTEGERS)},
        {A64_USHL,        {A, B},                                           NEON(INTEGERS)},
        {A64_LSL_IMM,     {A, SHIFT_IMM},                                   GENERAL | SVE(INTEGERS)},
        {A64_LSL,         {A, B},                                           GENERAL | SVE(INTEGERS)}),
    [LIR_LSHR] = ROWS(
        {MAY_DO,          {LIR_ADD, A, B, C},                               NEON(INTEGERS), .by = shift_and_round},
        {A64_USHR,        {A, SHIFT_IMM},                                   NEON(INTEGERS)},
        {A64_USHL,        {A, B + NEGATED},                                 NEON(INTEGERS)},
        {A64_LSR_IMM,     {A, SHIFT_IMM},                                   GENERAL | SVE(INTEGERS)},
        {A64_LSR,         {A, B},                                           GENERAL | SVE(INTEGERS)}),
    [LIR_ASHR] = ROWS(
        {MAY_DO,          {LIR_SHL, A, SHIFT_IMM, SHIFT_IMM},               NEON(I8), .by = look_up_low_nibbles},
        {MAY_DO,          {LIR_ADD, A, B, C},                               NEON(INTEGERS), .by = shift_and_round},
        {MAY_DO,          {LIR_MUL, A, B, SHIFT_IMM},                       NEON(I32 | I64), .by = shift_product},
        {A64_SSHR,        {A, SHIFT_IMM},                                   NEON(INTEGERS)},
        {A64_SSHL,        {A, B + NEGATED},                                 NEON(INTEGERS)},
        {A64_SXT,         {LIR_SHL, A, SHIFT_IMM, SHIFT_BACK},              SVE(INTEGERS)},
        {A64_ASR_IMM,     {A, SHIFT_IMM},                                   GENERAL | SVE(INTEGERS)},
        {A64_ASR,         {A, B},                                           GENERAL | SVE(INTEGERS)}),

    [LIR_FADD] = ROWS(
        {A64_FMLA_LANE,   {A + SPENT, LIR_FMUL, B, C + LANE},               SCALAR(FLOATS), HALF},
        {A64_FMADD,       {A, LIR_FMUL, B, C},                              SCALAR(FLOATS), HALF},
        {A64_FMLAL_LANE,  {A, LIR_FMUL, LIR_FWIDEN, B, C + LANE + FWIDE},   NEON(F32), FEATURE_FP16FML, F16},
        {A64_FMLAL,       {A, LIR_FMUL, LIR_FWIDEN, B, LIR_FWIDEN, C},      NEON(F32), FEATURE_FP16FML, F16},
        {A64_FMLA_LANE,   {A, LIR_FMUL, B, C + LANE},                       NEON(FLOATS), HALF},
        {A64_FMLA,        {A, LIR_FMUL, B, C},                              FLOAT_LANES, HALF},
        {A64_FADDP,       {EVENS, ODDS},                                    NEON(FLOATS), HALF},
        {A64_FADD,        {A, B},                                           ANY_FLOAT, HALF}),
    [LIR_FSUB] = ROWS(
        {A64_FMLS_LANE,   {A + SPENT, LIR_FMUL, B, C + LANE},               SCALAR(FLOATS), HALF},
        {A64_FMSUB,       {A, LIR_FMUL, B, C},                              SCALAR(FLOATS), HALF},
        {A64_FMLS_LANE,   {A, LIR_FMUL, B, C + LANE},                       NEON(FLOATS), HALF},
        {A64_FMLS,        {A, LIR_FMUL, B, C},                              FLOAT_LANES, HALF},
        {A64_FSUB,        {A, B},                                           ANY_FLOAT, HALF}),
    [LIR_FMUL] = ROWS(
        {MAY_DO,          {LIR_SITOFP, A, ANY_IMM},                         NEON(F32), .by = convert_and_scale},
        {MAY_DO,          {LIR_FWIDEN, A, LIR_FWIDEN, B},                   NEON(F32), FEATURE_FP16FML, F16, .by = multiply_halves},
        {A64_FMUL_LANE,   {A, B + LANE},                                    SCALAR(FLOATS) | NEON(FLOATS), HALF},
        {A64_FMUL,        {A, B},                                           ANY_FLOAT, HALF}),
    [LIR_FMA] = ROWS(
        {A64_FMSUB,       {LIR_FNEG, B, C, A},                              SCALAR(FLOATS), HALF},
        {A64_FMLA_LANE,   {B, C + LANE, A + SPENT},                         SCALAR(FLOATS), HALF},
        {A64_FMADD,       {B, C, A},                                        SCALAR(FLOATS), HALF},
        {A64_FMLAL_LANE,  {LIR_FWIDEN, B, C + LANE + FWIDE, A},             NEON(F32), FEATURE_FP16FML, F16},
        {A64_FMLAL,       {LIR_FWIDEN, B, LIR_FWIDEN, C, A},                NEON(F32), FEATURE_FP16FML, F16},
        {A64_FMLA_LANE,   {B, C + LANE, A},                                 NEON(FLOATS), HALF},
        {A64_FMLS,        {LIR_FNEG, B, C, A},                              FLOAT_LANES, HALF},
        {A64_FMLA,        {B, C, A + SPENT},                                SVE(FLOATS)},
        {A64_FMAD,        {A + SPENT, B, C},                                SVE(FLOATS)},
        {A64_FMLA,        {B, C, A},                                        FLOAT_LANES, HALF}),
    [LIR_FDIV] = ROWS({A64_FDIV, {A, B}, ANY_FLOAT, HALF}),
    [LIR_FNEG] = ROWS({A64_FNEG, {A}, ANY_FLOAT, HALF}),
    [LIR_FABS] = ROWS({A64_FABS, {A}, ANY_FLOAT, HALF}),
    [LIR_FSQRT] = ROWS({A64_FSQRT, {A}, ANY_FLOAT, HALF}),
    [LIR_FMINNUM] = ROWS(
        {A64_FMINNMP,     {EVENS, ODDS},                                    NEON(FLOATS), HALF},
        {A64_FMINNM,      {A, B},                                           ANY_FLOAT, HALF}),
    [LIR_FMAXNUM] = ROWS(
        {A64_FMAXNMP,     {EVENS, ODDS},                                    NEON(FLOATS), HALF},
        {A64_FMAXNM,      {A, B},                                           ANY_FLOAT, HALF}),
    [LIR_FMINIMUM] = ROWS(
        {A64_FMINP,       {EVENS, ODDS},                                    NEON(FLOATS), HALF},
        {A64_FMIN,        {A, B},                                           ANY_FLOAT, HALF}),
    [LIR_FMAXIMUM] = ROWS(
        {A64_FMAXP,       {EVENS, ODDS},                                    NEON(FLOATS), HALF},
        {A64_FMAX,        {A, B},                                           ANY_FLOAT, HALF}),
    [LIR_FLOOR] = ROWS({A64_FRINTM, {A}, ANY_FLOAT, HALF}),
    [LIR_CEIL] = ROWS({A64_FRINTP, {A}, ANY_FLOAT, HALF}),
    [LIR_TRUNC] = ROWS({A64_FRINTZ, {A}, ANY_FLOAT, HALF}),
    [LIR_ROUNDEVEN] = ROWS({A64_FRINTN, {A}, ANY_FLOAT, HALF}),
    [LIR_ROUND] = ROWS({A64_FRINTA, {A}, ANY_FLOAT, HALF}),
    [LIR_RSQRT_GUESS] = ROWS({A64_FRSQRTE, {A}, NEON(F32) | SVE(F32)}),
    [LIR_RSQRT_STEP] = ROWS({A64_FRSQRTS, {A, B}, NEON(F32) | SVE(F32)}),
    [LIR_LOOK_UP] = ROWS({A64_TBL, {ZERO, A, B}, NEON(I8) | SVE(I8)}, {A64_TBX, {A, B, C}, NEON(I8)}),
    [LIR_MERGE_BITS] = ROWS({A64_BIT, {A, B, C}, NEON(INTEGERS)}),

    [LIR_SELECT] = ROWS(
        {SEVERAL,         {A, B, C},                                        SCALAR(LANES), .by = scalar_select},
        {A64_BIT,         {C, B, A + SPENT},                                NEON(LANES)},
        {A64_BIF,         {C, A + SPENT, B},                                NEON(LANES)},
        {A64_BSL,         {A + SPENT, B, C},                                NEON(LANES)},
        {A64_BIT,         {C, B, A},                                        NEON(LANES)},
        {MAY_DO,          {A, B + SPENT, C},                                SVE(LANES), .by = merge_under_predicate},
        {A64_SEL,         {C, A, B},                                        SVE(LANES)}),

    [LIR_SITOFP] = ROWS(
        {MAY_DO,          {LIR_ASHR, A, SHIFT_IMM},                         NEON(F32), 0, I32, .by = convert_shifted},
        {MAY_DO,          {A + LANE},                                       SCALAR(F32 | F64), .by = convert_lane},
        {A64_SCVTF,       {A},                                              ANY_FLOAT, HALF, I32 | I64},
        {A64_SCVTF,       {A},                                              NEON(F16) | SVE(F16), HALF, I16}),
    [LIR_UITOFP] = ROWS(
        {MAY_DO,          {A + LANE},                                       SCALAR(F32 | F64), .by = convert_lane},
        {A64_UCVTF,       {A},                                              ANY_FLOAT, HALF, I32 | I64},
        {A64_UCVTF,       {A},                                              NEON(F16) | SVE(F16), HALF, I16}),
    [LIR_FPTOSI] = ROWS(
        {A64_FCVTNS,      {LIR_ROUNDEVEN, A},                               GENERAL | WIDE, HALF, FLOATS},
        {A64_FCVTAS,      {LIR_ROUND, A},                                   GENERAL | WIDE, HALF, FLOATS},
        {A64_FCVTMS,      {LIR_FLOOR, A},                                   GENERAL | WIDE, HALF, FLOATS},
        {A64_FCVTPS,      {LIR_CEIL, A},                                    GENERAL | WIDE, HALF, FLOATS},
        {A64_FCVTZS,      {A},                                              GENERAL | WIDE | SVE(I32 | I64), HALF, FLOATS}),
    [LIR_FPTOUI] = ROWS(
        {A64_FCVTNU,      {LIR_ROUNDEVEN, A},                               GENERAL | WIDE, HALF, FLOATS},
        {A64_FCVTAU,      {LIR_ROUND, A},                                   GENERAL | WIDE, HALF, FLOATS},
        {A64_FCVTZU,      {A},                                              GENERAL | WIDE | SVE(I32 | I64), HALF, FLOATS}),
    [LIR_FCONVERT] = ROWS(
        {A64_FCVT,        {A},                                              SCALAR(FLOATS) | SVE(FLOATS), 0, FLOATS},
        {A64_BFCVT,       {A},                                              SCALAR(BF16) | SVE(BF16), FEATURE_BF16, F32}),
    [LIR_SWIDEN] = ROWS({A64_SXTL, {A}, WIDE}, {A64_SUNPK, {A}, SVE(I16 | I32 | I64)}),
    [LIR_UWIDEN] = ROWS({A64_UXTL, {A}, WIDE}, {A64_UUNPK, {A}, SVE(I16 | I32 | I64)}, {A64_PUNPK, {A}, MASKS}),
    [LIR_FWIDEN] = ROWS({A64_FCVTL, {A}, NEON(F32 | F64), 0, F16 | F32}, {SEVERAL, {A}, NEON(F32), 0, BF16, .by = zip_with_zeros}),
    [LIR_FNARROW] = ROWS({A64_FCVTN, {A, B}, NEON(F16 | F32)}, {A64_BFCVTN, {A, B}, NEON(BF16), FEATURE_BF16}),
    [LIR_SATURATE_SS] = ROWS(
        {SEVERAL,         {A, B},                                           NEON(I8 | I16 | I32), .by = saturate_and_narrow}),
    [LIR_SATURATE_SU] = ROWS(
        {SEVERAL,         {A, B},                                           NEON(I8 | I16 | I32), .by = saturate_and_narrow}),

    [LIR_REDUCE] = ROWS(
        {A64_ADDV,        {A},    NEON(I8 | I16 | I32), 0,    REDUCES_BY(LIR_ADD)},
        {A64_ADD_PAIR,    {A},    NEON(I64),            0,    REDUCES_BY(LIR_ADD)},
        {A64_SMINV,       {A},    NEON(I8 | I16 | I32), 0,    REDUCES_BY(LIR_SMIN)},
        {A64_SMAXV,       {A},    NEON(I8 | I16 | I32), 0,    REDUCES_BY(LIR_SMAX)},
        {A64_UMINV,       {A},    NEON(I8 | I16 | I32), 0,    REDUCES_BY(LIR_UMIN)},
        {A64_UMAXV,       {A},    NEON(I8 | I16 | I32), 0,    REDUCES_BY(LIR_UMAX)},
        {SEVERAL,         {A},    NEON(F32),            0,    REDUCES_BY(LIR_FADD), .by = add_four_floats},
        {A64_FADD_PAIR,   {A},    NEON(F64),            0,    REDUCES_BY(LIR_FADD)},
        {A64_FMINV,       {A},    NEON(F16 | F32),      HALF, REDUCES_BY(LIR_FMINIMUM)},
        {A64_FMAXV,       {A},    NEON(F16 | F32),      HALF, REDUCES_BY(LIR_FMAXIMUM)},
        {A64_FMINNMV,     {A},    NEON(F16 | F32),      HALF, REDUCES_BY(LIR_FMINNUM)},
        {A64_FMAXNMV,     {A},    NEON(F16 | F32),      HALF, REDUCES_BY(LIR_FMAXNUM)},
        {A64_SVE_ADDV,    {A, B}, SVE(INTEGERS),        0,    REDUCES_BY(LIR_ADD)},
        {A64_SVE_ANDV,    {A, B}, SVE(INTEGERS),        0,    REDUCES_BY(LIR_AND)},
        {A64_SVE_ORV,     {A, B}, SVE(INTEGERS),        0,    REDUCES_BY(LIR_OR)},
        {A64_SVE_EORV,    {A, B}, SVE(INTEGERS),        0,    REDUCES_BY(LIR_XOR)},
        {A64_SVE_SMINV,   {A, B}, SVE(INTEGERS),        0,    REDUCES_BY(LIR_SMIN)},
        {A64_SVE_SMAXV,   {A, B}, SVE(INTEGERS),        0,    REDUCES_BY(LIR_SMAX)},
        {A64_SVE_UMINV,   {A, B}, SVE(INTEGERS),        0,    REDUCES_BY(LIR_UMIN)},
        {A64_SVE_UMAXV,   {A, B}, SVE(INTEGERS),        0,    REDUCES_BY(LIR_UMAX)},
        {A64_SVE_FADDV,   {A, B}, SVE(FLOATS),          0,    REDUCES_BY(LIR_FADD)},
        {A64_SVE_FMINV,   {A, B}, SVE(FLOATS),          0,    REDUCES_BY(LIR_FMINIMUM)},
        {A64_SVE_FMAXV,   {A, B}, SVE(FLOATS),          0,    REDUCES_BY(LIR_FMAXIMUM)},
        {A64_SVE_FMINNMV, {A, B}, SVE(FLOATS),          0,    REDUCES_BY(LIR_FMINNUM)},
        {A64_SVE_FMAXNMV, {A, B}, SVE(FLOATS),          0,    REDUCES_BY(LIR_FMAXNUM)}),
    [LIR_FADD_IN_ORDER] = ROWS({A64_FADDA, {A, B, C}, SCALAR(FLOATS)}),

    [LIR_SADD_PAIRS] = ROWS({A64_SADDLP, {ZERO, A}, WIDE}, {A64_SADALP, {A, B}, WIDE}),
    [LIR_UADD_PAIRS] = ROWS({A64_UADDLP, {ZERO, A}, WIDE}, {A64_UADALP, {A, B}, WIDE}),
    [LIR_SDOT] = ROWS(
        {A64_SDOT_LANE,   {A, B, C + LANE},     NEON(I32),            FEATURE_DOTPROD, I8},
        {A64_SDOT,        {A, B, C},            NEON(I32),            FEATURE_DOTPROD, I8},
        {A64_SDOT,        {A, B, C},            SVE(I32),             0,               I8},
        {A64_SDOT,        {A, B, C},            SVE(I64),             0,               I16}),
    [LIR_UDOT] = ROWS(
        {A64_UDOT_LANE,   {A, B, C + LANE},     NEON(I32),            FEATURE_DOTPROD, I8},
        {A64_UDOT,        {A, B, C},            NEON(I32),            FEATURE_DOTPROD, I8},
        {A64_UDOT,        {A, B, C},            SVE(I32),             0,               I8},
        {A64_UDOT,        {A, B, C},            SVE(I64),             0,               I16}),
    [LIR_USDOT] = ROWS(
        {A64_USDOT_LANE,  {A, B, C + LANE},     NEON(I32),            FEATURE_I8MM,    I8},
        {A64_SUDOT_LANE,  {A, C + LANE, B},     NEON(I32),            FEATURE_I8MM,    I8},
        {A64_USDOT,       {A, B, C},            NEON(I32),            FEATURE_I8MM,    I8}),
    [LIR_SMMLA] = ROWS({A64_SMMLA, {A, B, C}, NEON(I32) | SVE(I32), FEATURE_I8MM}),
    [LIR_UMMLA] = ROWS({A64_UMMLA, {A, B, C}, NEON(I32) | SVE(I32), FEATURE_I8MM}),
    [LIR_USMMLA] = ROWS({A64_USMMLA, {A, B, C}, NEON(I32) | SVE(I32), FEATURE_I8MM}),
    [LIR_BFMMLA] = ROWS({A64_BFMMLA, {A, B, C}, NEON(F32) | SVE(F32), FEATURE_BF16}),
    [LIR_BFDOT] = ROWS(
        {A64_BFDOT_LANE,  {A, B, C + LANE},     NEON(F32),            FEATURE_BF16},
        {A64_BFDOT,       {A, B, C},            NEON(F32) | SVE(F32), FEATURE_BF16}),
    [LIR_BFMLA_EVEN] = ROWS(
        {SEVERAL,         {A, B, C + LANE},     NEON(F32),            FEATURE_BF16, .by = multiply_by_half_of_pair},
        {A64_BFMLALB,     {A, B, C},            NEON(F32) | SVE(F32), FEATURE_BF16}),
    [LIR_BFMLA_ODD] = ROWS(
        {SEVERAL,         {A, B, C + LANE},     NEON(F32),            FEATURE_BF16, .by = multiply_by_half_of_pair},
        {A64_BFMLALT,     {A, B, C},            NEON(F32) | SVE(F32), FEATURE_BF16}),

    [LIR_VSCALE] = ROWS({SEVERAL, {0}, SCALAR(I64), .by = make_vscale}),
    [LIR_REPEAT] = ROWS({SEVERAL, {A}, SVE(LANES), .by = repeat_quad}),
    [LIR_IOTA] = ROWS({A64_INDEX, {0}, SVE(INTEGERS)}),
    [LIR_WHILE] = ROWS({A64_WHILELT, {A, B}, MASKS}),
    [LIR_SPLAT] = ROWS({A64_DUP, {A + LANE}, SVE(LANES)}, {A64_DUP_GENERAL, {A}, SVE(INTEGERS)}, {A64_DUP, {A}, SVE(LANES)}),
    [LIR_ZIP] = ROWS({A64_ZIP, {A, B}, SVE(LANES) | MASKS}),
    [LIR_UNZIP] = ROWS({A64_UZP, {A, B}, SVE(LANES) | MASKS}),
};
// clang-format on
