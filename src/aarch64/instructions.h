// The machine's instructions. A row is one instruction: its name, the kind of work that it is for a core, its text,
// and its traits. One row serves scalars, Neon and SVE wherever they share a spelling.
//
//   X(SMLAL, MULTIPLY_LONG, "smlal%2 %d, %bH, %cH", TIED)      smlal2 v0.4s, v1.8h, v2.8h
//
// In the text, %d is the result, and %a, %b, %c and %z are the first, second, third and last operands. Each is written
// as the instruction's type suggests, unless a capital after it chooses another view of the register:
//
//   F  with lanes of type `from`                      S  one lane, as a float scalar
//   H  the half of those that `high` picks            G  a general register for one lane
//   N  that half, with the type's own lanes           C  a scalar of type `from`
//   E  the lane `imm`                                 X  a general register of 64 bits
//   L  the lane `imm` among those of type `from`      M  as large as the access
//   B  as bits, for logic                             Z  scalable
//   R  its number alone
//
// The other directives:
//
//   %i  `imm`                          %k  the condition in `high`            %t  the letter of the type's lane
//   %j  `high`                         %n  the flags above that condition     %f  the letter of `from`'s size
//   %h  1 or 2, by `high`              %e  z or nz, by that condition         %w  the letter of the access's size
//   %2  a 2 if `high`                  %L  the label                          %s  %w, if a general register needs it
//   %l  lo or hi, by `high`            %y  the symbol                         %m  the address of an access
//   %o  a shift by `high`, if any      %p  the symbol's page                  %0  the register that reads as zero
//   %g  `imm` 128ths, as a float       %q  its offset in that page            %x  how a vector of indices is scaled
//   %U  a line of the user's own
#pragma once

#include "lir/lir.h"

// The kinds of work that cores.c has timings for. On general registers, those of the first group become INTEGER,
// INTEGER_MULTIPLY and so on: a64_work_of knows.
typedef enum {
    WORK_LOGIC,
    WORK_ADD,     // also comparisons
    WORK_PERMUTE, // also minima, maxima and the like
    WORK_SHIFT,
    WORK_MULTIPLY,
    WORK_DIVIDE,
    WORK_CONVERT,
    WORK_LOAD,
    WORK_STORE,
    WORK_STORE_PAIR,

    WORK_CONSTANT,
    WORK_ZERO,
    WORK_LOOK_UP,
    WORK_LONG_SHIFT, // one that rounds, saturates or accumulates
    WORK_MULTIPLY_LONG,
    WORK_DOT,
    WORK_BF16_DOT,
    WORK_BF16_MATRIX,
    WORK_FLOAT_ADD,
    WORK_FLOAT_MULTIPLY,
    WORK_FMA,
    WORK_SCALAR_CONVERT,
    WORK_REDUCE,
    WORK_LOAD_LANE,
    WORK_GATHER,
    WORK_SCATTER,
    WORK_PREDICATE,
    WORK_TO_VECTOR,
    WORK_TO_GENERAL,

    WORK_INTEGER,
    WORK_INTEGER_MULTIPLY,
    WORK_INTEGER_DIVIDE,
    WORK_INTEGER_LOAD,
    WORK_INTEGER_STORE,
    WORK_COUNT, // of a scalable register's lanes
    WORK_BRANCH,
    WORK_NONE,
    WORK_KINDS
} A64Work;

// A row's traits are these, and in the lower bits those that the low IR knows.
typedef enum {
    NEUTRAL_TRAITS = 0xffff,
    TIED = 1 << 16,          // the result overwrites %a
    MERGES = 1 << 17,        // on SVE it is tied, and takes an all-true predicate last, which is written after %d
    GOVERNED = 1 << 18,      // its last operand is a predicate
    BY_ELEMENT = 1 << 19,    // %z is read by lane, and so lies in v0 to v15 if that lane has 16 bits
    NARROWS = 1 << 20,       // it fills the low half of the result; with `high`, the high half of %a
    NEVER_GOES_ON = 1 << 21, // to the next instruction
    COMMUTES = 1 << 25,      // if it is tied, its first two operands may be swapped

    // The condition flags are no value. An instruction that reads them follows the one that set them, and no other
    // that sets or spoils them comes between. Moves and constants leave them alone, and so may go anywhere.
    READS_FLAGS = 1 << 22,
    SETS_FLAGS = 1 << 23,
    SPOILS_FLAGS = 1 << 24, // it sets them, for no reader
} A64Traits;

// clang-format off
#define A64_INSTRUCTIONS(X) \
    /* Integer arithmetic */ \
    X(ADD,           ADD,            "add %d, %a, %b") \
    X(SUB,           ADD,            "sub %d, %a, %b") \
    X(ADD_MERGING,   ADD,            "add %d, %a, %b", MERGES) \
    X(SUB_MERGING,   ADD,            "sub %d, %a, %b", MERGES) \
    X(ADD_IMM,       ADD,            "add %d, %a, #%i") \
    X(SUB_IMM,       ADD,            "sub %d, %a, #%i") \
    X(ADD_SHIFTED,   INTEGER,        "add %d, %a, %b, lsl #%i") \
    X(SUB_SHIFTED,   INTEGER,        "sub %d, %a, %b, lsl #%i") \
    X(NEG,           ADD,            "neg %d, %a", MERGES) \
    X(MUL,           MULTIPLY,       "mul %d, %a, %b", MERGES | COMMUTES) \
    X(MADD,          MULTIPLY,       "madd %d, %b, %c, %a") \
    X(MSUB,          MULTIPLY,       "msub %d, %b, %c, %a") \
    X(MLA,           MULTIPLY,       "mla %d, %b, %c", TIED | MERGES) \
    X(MLS,           MULTIPLY,       "mls %d, %b, %c", TIED | MERGES) \
    X(MUL_LANE,      MULTIPLY,       "mul %d, %a, %bE", BY_ELEMENT) \
    X(MLA_LANE,      MULTIPLY,       "mla %d, %b, %cE", TIED | BY_ELEMENT) \
    X(MUL_AS_SVE,    MULTIPLY,       "mul %dZ, p%zR/m, %aZ, %bZ", TIED | GOVERNED | COMMUTES) \
    X(SMULH,         MULTIPLY,       "smulh %d, %a, %b", MERGES | COMMUTES) \
    X(UMULH,         MULTIPLY,       "umulh %d, %a, %b", MERGES | COMMUTES) \
    X(SDIV,          DIVIDE,         "sdiv %d, %a, %b", MERGES) \
    X(UDIV,          DIVIDE,         "udiv %d, %a, %b", MERGES) \
    X(SMIN,          PERMUTE,        "smin %d, %a, %b", MERGES | COMMUTES) \
    X(SMAX,          PERMUTE,        "smax %d, %a, %b", MERGES | COMMUTES) \
    X(UMIN,          PERMUTE,        "umin %d, %a, %b", MERGES | COMMUTES) \
    X(UMAX,          PERMUTE,        "umax %d, %a, %b", MERGES | COMMUTES) \
    X(SMIN_AS_SVE,   PERMUTE,        "smin %dZ, p%zR/m, %aZ, %bZ", TIED | GOVERNED | COMMUTES) \
    X(SMAX_AS_SVE,   PERMUTE,        "smax %dZ, p%zR/m, %aZ, %bZ", TIED | GOVERNED | COMMUTES) \
    X(UMIN_AS_SVE,   PERMUTE,        "umin %dZ, p%zR/m, %aZ, %bZ", TIED | GOVERNED | COMMUTES) \
    X(UMAX_AS_SVE,   PERMUTE,        "umax %dZ, p%zR/m, %aZ, %bZ", TIED | GOVERNED | COMMUTES) \
    X(ABS,           PERMUTE,        "abs %d, %a", MERGES) \
    X(CLZ,           PERMUTE,        "clz %d, %a", MERGES) \
    X(CNT,           PERMUTE,        "cnt %d, %a", MERGES) \
    X(ADDP,          ADD,            "addp %d, %a, %b") \
    X(SMINP,         PERMUTE,        "sminp %d, %a, %b") \
    X(SMAXP,         PERMUTE,        "smaxp %d, %a, %b") \
    X(UMINP,         PERMUTE,        "uminp %d, %a, %b") \
    X(UMAXP,         PERMUTE,        "umaxp %d, %a, %b") \
    X(SADDLP,        ADD,            "saddlp %d, %aF") \
    X(UADDLP,        ADD,            "uaddlp %d, %aF") \
    X(SABD,          PERMUTE,        "sabd %d, %a, %b") \
    X(UABD,          PERMUTE,        "uabd %d, %a, %b") \
    X(SRHADD,        ADD,            "srhadd %d, %a, %b") \
    X(URHADD,        ADD,            "urhadd %d, %a, %b") \
    X(SQADD,         ADD,            "sqadd %d, %a, %b") \
    X(UQADD,         ADD,            "uqadd %d, %a, %b") \
    X(SQSUB,         ADD,            "sqsub %d, %a, %b") \
    X(UQSUB,         ADD,            "uqsub %d, %a, %b") \
    X(SQDMULH,       MULTIPLY,       "sqdmulh %d, %a, %b") \
    X(SQDMULH_LANE,  MULTIPLY,       "sqdmulh %d, %a, %bE", BY_ELEMENT) \
    X(SQRDMULH,      MULTIPLY,       "sqrdmulh %d, %a, %b") \
    X(SQRDMULH_LANE, MULTIPLY,       "sqrdmulh %d, %a, %bE", BY_ELEMENT) \
    \
    /* Logic and shifts */ \
    X(AND,           LOGIC,          "and %dB, %aB, %bB") \
    X(ORR,           LOGIC,          "orr %dB, %aB, %bB") \
    X(EOR,           LOGIC,          "eor %dB, %aB, %bB") \
    X(BIC,           LOGIC,          "bic %dB, %aB, %bB") \
    X(MVN,           LOGIC,          "mvn %dB, %aB") \
    X(AND_IMM,       LOGIC,          "and %d, %a, #%i") \
    X(ORR_IMM,       LOGIC,          "orr %d, %a, #%i") \
    X(EOR_IMM,       LOGIC,          "eor %d, %a, #%i") \
    X(ORR_SHIFTED,   INTEGER,        "orr %d, %a, %b, lsl #%i") \
    X(AND_ASR,       INTEGER,        "and %d, %a, %b, asr #%i") \
    X(BIC_ASR,       INTEGER,        "bic %d, %a, %b, asr #%i") \
    X(AND_MASKS,     PREDICATE,      "and %dB, p%aR/z, %bB, %bB") \
    X(ORR_MASKS,     PREDICATE,      "sel %dB, p%aR, %aB, %bB") \
    X(EOR_MASKS,     PREDICATE,      "eor %dB, p%zR/z, %aB, %bB", GOVERNED) \
    X(LSL,           SHIFT,          "lsl %d, %a, %b", MERGES) \
    X(LSR,           SHIFT,          "lsr %d, %a, %b", MERGES) \
    X(ASR,           SHIFT,          "asr %d, %a, %b", MERGES) \
    X(LSL_IMM,       SHIFT,          "lsl %d, %a, #%i") \
    X(LSR_IMM,       SHIFT,          "lsr %d, %a, #%i") \
    X(ASR_IMM,       SHIFT,          "asr %d, %a, #%i") \
    X(SHL,           SHIFT,          "shl %d, %a, #%i") \
    X(USHR,          SHIFT,          "ushr %d, %a, #%i") \
    X(SSHR,          SHIFT,          "sshr %d, %a, #%i") \
    X(USHL,          SHIFT,          "ushl %d, %a, %b") \
    X(SSHL,          SHIFT,          "sshl %d, %a, %b") \
    X(SRSHR,         LONG_SHIFT,     "srshr %d, %a, #%i") \
    X(URSHR,         LONG_SHIFT,     "urshr %d, %a, #%i") \
    X(SRSHL,         LONG_SHIFT,     "srshl %d, %a, %b") \
    X(URSHL,         LONG_SHIFT,     "urshl %d, %a, %b") \
    X(SSRA,          LONG_SHIFT,     "ssra %d, %b, #%i", TIED) \
    X(USRA,          LONG_SHIFT,     "usra %d, %b, #%i", TIED) \
    X(SLI,           SHIFT,          "sli %d, %b, #%i", TIED) \
    X(SRI,           SHIFT,          "sri %d, %b, #%i", TIED) \
    X(SBFX,          INTEGER,        "sbfx %d, %a, #%j, #%i") \
    X(UBFX,          INTEGER,        "ubfx %d, %a, #%j, #%i") \
    X(BFI,           INTEGER,        "bfi %d, %b, #%j, #%i", TIED) \
    X(SXT,           SHIFT,          "sxt%f %d, %a", MERGES) \
    X(SVE_ADD_IMM,   ADD,            "add %d, %a, #%i", TIED) \
    X(SVE_AND_IMM,   LOGIC,          "and %d, %a, #%i", TIED) \
    \
    /* Widening and narrowing */ \
    X(SXTL,          SHIFT,          "sxtl%2 %d, %aH") \
    X(UXTL,          SHIFT,          "uxtl%2 %d, %aH") \
    X(SADDL,         ADD,            "saddl%2 %d, %aH, %bH") \
    X(UADDL,         ADD,            "uaddl%2 %d, %aH, %bH") \
    X(SSUBL,         ADD,            "ssubl%2 %d, %aH, %bH") \
    X(USUBL,         ADD,            "usubl%2 %d, %aH, %bH") \
    X(SADDW,         ADD,            "saddw%2 %d, %a, %bH") \
    X(UADDW,         ADD,            "uaddw%2 %d, %a, %bH") \
    X(SSUBW,         ADD,            "ssubw%2 %d, %a, %bH") \
    X(USUBW,         ADD,            "usubw%2 %d, %a, %bH") \
    X(SMULL,         MULTIPLY_LONG,  "smull%2 %d, %aH, %bH") \
    X(UMULL,         MULTIPLY_LONG,  "umull%2 %d, %aH, %bH") \
    X(SMLAL,         MULTIPLY_LONG,  "smlal%2 %d, %bH, %cH", TIED) \
    X(UMLAL,         MULTIPLY_LONG,  "umlal%2 %d, %bH, %cH", TIED) \
    X(SMLSL,         MULTIPLY_LONG,  "smlsl%2 %d, %bH, %cH", TIED) \
    X(UMLSL,         MULTIPLY_LONG,  "umlsl%2 %d, %bH, %cH", TIED) \
    X(SMULL_LANE,    MULTIPLY_LONG,  "smull%2 %d, %aH, %bL", BY_ELEMENT) \
    X(UMULL_LANE,    MULTIPLY_LONG,  "umull%2 %d, %aH, %bL", BY_ELEMENT) \
    X(SMLAL_LANE,    MULTIPLY_LONG,  "smlal%2 %d, %bH, %cL", TIED | BY_ELEMENT) \
    X(UMLAL_LANE,    MULTIPLY_LONG,  "umlal%2 %d, %bH, %cL", TIED | BY_ELEMENT) \
    X(SUNPK,         PERMUTE,        "sunpk%l %d, %aF") \
    X(UUNPK,         PERMUTE,        "uunpk%l %d, %aF") \
    X(PUNPK,         PREDICATE,      "punpk%l p%dR.h, %aB") \
    X(SHRN,          SHIFT,          "shrn%2 %dN, %zF, #%i", NARROWS) \
    X(RSHRN,         LONG_SHIFT,     "rshrn%2 %dN, %zF, #%i", NARROWS) \
    X(SQXTN,         LONG_SHIFT,     "sqxtn%2 %dN, %zF", NARROWS) \
    X(SQXTUN,        LONG_SHIFT,     "sqxtun%2 %dN, %zF", NARROWS) \
    X(SQSHRN,        LONG_SHIFT,     "sqshrn%2 %dN, %zF, #%i", NARROWS) \
    X(SQRSHRN,       LONG_SHIFT,     "sqrshrn%2 %dN, %zF, #%i", NARROWS) \
    X(SQSHRUN,       LONG_SHIFT,     "sqshrun%2 %dN, %zF, #%i", NARROWS) \
    X(SQRSHRUN,      LONG_SHIFT,     "sqrshrun%2 %dN, %zF, #%i", NARROWS) \
    \
    /* Sums of products */ \
    X(SADALP,        LONG_SHIFT,     "sadalp %d, %bF", TIED) \
    X(UADALP,        LONG_SHIFT,     "uadalp %d, %bF", TIED) \
    X(SDOT,          DOT,            "sdot %d, %bF, %cF", TIED) \
    X(UDOT,          DOT,            "udot %d, %bF, %cF", TIED) \
    X(USDOT,         DOT,            "usdot %d, %bF, %cF", TIED) \
    X(SDOT_LANE,     DOT,            "sdot %d, %bF, v%cR.4b[%i]", TIED) \
    X(UDOT_LANE,     DOT,            "udot %d, %bF, v%cR.4b[%i]", TIED) \
    X(USDOT_LANE,    DOT,            "usdot %d, %bF, v%cR.4b[%i]", TIED) \
    X(SUDOT_LANE,    DOT,            "sudot %d, %bF, v%cR.4b[%i]", TIED) \
    X(SMMLA,         DOT,            "smmla %d, %bF, %cF", TIED) \
    X(UMMLA,         DOT,            "ummla %d, %bF, %cF", TIED) \
    X(USMMLA,        DOT,            "usmmla %d, %bF, %cF", TIED) \
    X(BFMMLA,        BF16_MATRIX,    "bfmmla %d, %bF, %cF", TIED) \
    X(BFDOT,         BF16_DOT,       "bfdot %d, %bF, %cF", TIED) \
    X(BFDOT_LANE,    BF16_DOT,       "bfdot %d, %bF, v%cR.2h[%i]", TIED) \
    X(BFMLALB,       FMA,            "bfmlalb %d, %bF, %cF", TIED) \
    X(BFMLALT,       FMA,            "bfmlalt %d, %bF, %cF", TIED) \
    X(BFMLALB_LANE,  FMA,            "bfmlalb %d, %bF, %cL", TIED | BY_ELEMENT) \
    X(BFMLALT_LANE,  FMA,            "bfmlalt %d, %bF, %cL", TIED | BY_ELEMENT) \
    \
    /* Floats */ \
    X(FADD,          FLOAT_ADD,      "fadd %d, %a, %b") \
    X(FSUB,          FLOAT_ADD,      "fsub %d, %a, %b") \
    X(FMUL,          FLOAT_MULTIPLY, "fmul %d, %a, %b") \
    X(FADD_MERGING,  FLOAT_ADD,      "fadd %d, %a, %b", MERGES) \
    X(FSUB_MERGING,  FLOAT_ADD,      "fsub %d, %a, %b", MERGES) \
    X(FMUL_MERGING,  FLOAT_MULTIPLY, "fmul %d, %a, %b", MERGES) \
    X(FDIV,          DIVIDE,         "fdiv %d, %a, %b", MERGES) \
    X(FMADD,         FMA,            "fmadd %d, %b, %c, %a") \
    X(FMSUB,         FMA,            "fmsub %d, %b, %c, %a") \
    X(FMLA,          FMA,            "fmla %d, %b, %c", TIED | MERGES) \
    X(FMLS,          FMA,            "fmls %d, %b, %c", TIED | MERGES) \
    X(FMAD,          FMA,            "fmad %d, %b, %c", TIED | MERGES | COMMUTES) \
    X(FMUL_LANE,     FLOAT_MULTIPLY, "fmul %d, %a, %bE", BY_ELEMENT) \
    X(FMLA_LANE,     FMA,            "fmla %d, %b, %cE", TIED | BY_ELEMENT) \
    X(FMLS_LANE,     FMA,            "fmls %d, %b, %cE", TIED | BY_ELEMENT) \
    X(FCMLA,         FMA,            "fcmla %dZ, p%zR/m, %bZ, %cZ, #%i", TIED | GOVERNED) \
    X(FMLAL,         FMA,            "fmlal%2 %d, v%bR.4h, v%cR.4h", TIED) \
    X(FMLAL_LANE,    FMA,            "fmlal%2 %d, v%bR.4h, %cL", TIED | BY_ELEMENT) \
    X(FADDP,         FLOAT_ADD,      "faddp %d, %a, %b") \
    X(FMINNMP,       FLOAT_ADD,      "fminnmp %d, %a, %b") \
    X(FMAXNMP,       FLOAT_ADD,      "fmaxnmp %d, %a, %b") \
    X(FMINP,         FLOAT_ADD,      "fminp %d, %a, %b") \
    X(FMAXP,         FLOAT_ADD,      "fmaxp %d, %a, %b") \
    X(FNEG,          FLOAT_ADD,      "fneg %d, %a", MERGES) \
    X(FABS,          FLOAT_ADD,      "fabs %d, %a", MERGES) \
    X(FSQRT,         DIVIDE,         "fsqrt %d, %a", MERGES) \
    X(FRSQRTE,       CONVERT,        "frsqrte %d, %a") \
    X(FRSQRTS,       FMA,            "frsqrts %d, %a, %b") \
    X(FMINNM,        FLOAT_ADD,      "fminnm %d, %a, %b", MERGES | COMMUTES) \
    X(FMAXNM,        FLOAT_ADD,      "fmaxnm %d, %a, %b", MERGES | COMMUTES) \
    X(FMIN,          FLOAT_ADD,      "fmin %d, %a, %b", MERGES | COMMUTES) \
    X(FMAX,          FLOAT_ADD,      "fmax %d, %a, %b", MERGES | COMMUTES) \
    X(FRINTM,        CONVERT,        "frintm %d, %a", MERGES) \
    X(FRINTP,        CONVERT,        "frintp %d, %a", MERGES) \
    X(FRINTZ,        CONVERT,        "frintz %d, %a", MERGES) \
    X(FRINTN,        CONVERT,        "frintn %d, %a", MERGES) \
    X(FRINTA,        CONVERT,        "frinta %d, %a", MERGES) \
    X(SCVTF,         CONVERT,        "scvtf %d, %aF", MERGES) \
    X(UCVTF,         CONVERT,        "ucvtf %d, %aF", MERGES) \
    X(SCVTF_FIXED,   CONVERT,        "scvtf %d, %a, #%i") \
    X(SCVTF_LANE,    CONVERT,        "scvtf %d, %a") \
    X(UCVTF_LANE,    CONVERT,        "ucvtf %d, %a") \
    X(FCVTZS,        CONVERT,        "fcvtzs %d, %aF", MERGES) \
    X(FCVTZU,        CONVERT,        "fcvtzu %d, %aF", MERGES) \
    X(FCVTNS,        CONVERT,        "fcvtns %d, %aF") \
    X(FCVTNU,        CONVERT,        "fcvtnu %d, %aF") \
    X(FCVTAS,        CONVERT,        "fcvtas %d, %aF") \
    X(FCVTAU,        CONVERT,        "fcvtau %d, %aF") \
    X(FCVTMS,        CONVERT,        "fcvtms %d, %aF") \
    X(FCVTPS,        CONVERT,        "fcvtps %d, %aF") \
    X(FCVT,          CONVERT,        "fcvt %d, %aF", MERGES) \
    X(BFCVT,         CONVERT,        "bfcvt %d, %aF", MERGES) \
    X(FCVTL,         CONVERT,        "fcvtl%2 %d, %aH") \
    X(FCVTN,         CONVERT,        "fcvtn%2 %dN, %zF", NARROWS) \
    X(BFCVTN,        CONVERT,        "bfcvtn%2 %dN, %zF", NARROWS) \
    \
    /* Across the lanes */ \
    X(ADDV,          REDUCE,         "addv %dS, %a") \
    X(SMINV,         REDUCE,         "sminv %dS, %a") \
    X(SMAXV,         REDUCE,         "smaxv %dS, %a") \
    X(UMINV,         REDUCE,         "uminv %dS, %a") \
    X(UMAXV,         REDUCE,         "umaxv %dS, %a") \
    X(FMINV,         REDUCE,         "fminv %dS, %a") \
    X(FMAXV,         REDUCE,         "fmaxv %dS, %a") \
    X(FMINNMV,       REDUCE,         "fminnmv %dS, %a") \
    X(FMAXNMV,       REDUCE,         "fmaxnmv %dS, %a") \
    X(ADD_PAIR,      REDUCE,         "addp %dS, %a") \
    X(FADD_PAIR,     FLOAT_ADD,      "faddp %dS, %a") \
    X(FADD_LOW_PAIR, FLOAT_ADD,      "faddp %dS, v%aR.2s") \
    X(SVE_ADDV,      REDUCE,         "uaddv d%dR, p%zR, %aZ") \
    X(SVE_ANDV,      REDUCE,         "andv %dS, p%zR, %aZ") \
    X(SVE_ORV,       REDUCE,         "orv %dS, p%zR, %aZ") \
    X(SVE_EORV,      REDUCE,         "eorv %dS, p%zR, %aZ") \
    X(SVE_SMINV,     REDUCE,         "sminv %dS, p%zR, %aZ") \
    X(SVE_SMAXV,     REDUCE,         "smaxv %dS, p%zR, %aZ") \
    X(SVE_UMINV,     REDUCE,         "uminv %dS, p%zR, %aZ") \
    X(SVE_UMAXV,     REDUCE,         "umaxv %dS, p%zR, %aZ") \
    X(SVE_FADDV,     REDUCE,         "faddv %dS, p%zR, %aZ") \
    X(SVE_FMINV,     REDUCE,         "fminv %dS, p%zR, %aZ") \
    X(SVE_FMAXV,     REDUCE,         "fmaxv %dS, p%zR, %aZ") \
    X(SVE_FMINNMV,   REDUCE,         "fminnmv %dS, p%zR, %aZ") \
    X(SVE_FMAXNMV,   REDUCE,         "fmaxnmv %dS, p%zR, %aZ") \
    X(FADDA,         REDUCE,         "fadda %dS, p%zR, %aS, %bZ", TIED) \
    \
    /* Comparing scalars, and choosing by the flags */ \
    X(CMP,           INTEGER,        "cmp %aC, %bC", SETS_FLAGS) \
    X(CMP_IMM,       INTEGER,        "cmp %aC, #%i", SETS_FLAGS) \
    X(CMN_IMM,       INTEGER,        "cmn %aC, #%i", SETS_FLAGS) \
    X(TST_IMM,       INTEGER,        "tst %aC, #%i", SETS_FLAGS) \
    X(FCMP,          FLOAT_ADD,      "fcmp %aC, %bC", SETS_FLAGS) \
    X(FCMP_ZERO,     FLOAT_ADD,      "fcmp %aC, #0.0", SETS_FLAGS) \
    X(SUBS,          INTEGER,        "subs %d, %a, %b", SETS_FLAGS) \
    X(SUBS_IMM,      INTEGER,        "subs %d, %a, #%i", SETS_FLAGS) \
    X(CCMP,          INTEGER,        "ccmp %aC, %bC, #%n, %k", READS_FLAGS | SETS_FLAGS) \
    X(CCMP_IMM,      INTEGER,        "ccmp %aC, #%i, #%n, %k", READS_FLAGS | SETS_FLAGS) \
    X(CCMN_IMM,      INTEGER,        "ccmn %aC, #%i, #%n, %k", READS_FLAGS | SETS_FLAGS) \
    X(FCCMP,         FLOAT_ADD,      "fccmp %aC, %bC, #%n, %k", READS_FLAGS | SETS_FLAGS) \
    X(CSET,          INTEGER,        "cset %d, %k", READS_FLAGS) \
    X(CSEL,          INTEGER,        "csel %d, %a, %b, %k", READS_FLAGS) \
    X(CSEL_ZERO,     INTEGER,        "csel %d, %a, %0, %k", READS_FLAGS) \
    X(CNEG,          INTEGER,        "cneg %d, %a, %k", READS_FLAGS) \
    X(FCSEL,         FLOAT_ADD,      "fcsel d%dR, d%aR, d%bR, %k", READS_FLAGS) \
    \
    /* Comparing lanes, and choosing among them */ \
    X(CM,            ADD,            "cm%k %dF, %aF, %bF") \
    X(CM_ZERO,       ADD,            "cm%k %dF, %aF, #0") \
    X(CMTST,         ADD,            "cmtst %dF, %aF, %bF") \
    X(FCM,           FLOAT_ADD,      "fcm%k %dF, %aF, %bF") \
    X(SVE_CMP,       ADD,            "cmp%k p%dR.%t, p%zR/z, %aZ, %bZ", GOVERNED | SPOILS_FLAGS) \
    X(SVE_FCM,       FLOAT_ADD,      "fcm%k p%dR.%t, p%zR/z, %aZ, %bZ", GOVERNED) \
    X(BIT,           LOGIC,          "bit %dB, %bB, %cB", TIED) \
    X(BIF,           LOGIC,          "bif %dB, %bB, %cB", TIED) \
    X(BSL,           LOGIC,          "bsl %dB, %bB, %cB", TIED) \
    X(SEL,           PERMUTE,        "sel %d, p%cR, %a, %b") \
    \
    /* Moving lanes */ \
    X(MOV,           LOGIC,          "mov %dB, %aB") \
    X(TO_VECTOR,     TO_VECTOR,      "fmov d%dR, x%aR") \
    X(UMOV,          TO_GENERAL,     "umov %d, %aL") \
    X(SMOV,          TO_GENERAL,     "smov %d, %aL") \
    X(DUP,           PERMUTE,        "dup %d, %aE") \
    X(DUP_GENERAL,   TO_VECTOR,      "dup %d, %aG") \
    X(INS,           PERMUTE,        "ins v%dR.%t[%j], %bE", TIED) \
    X(INS_GENERAL,   TO_VECTOR,      "ins v%dR.%t[%j], %bG", TIED) \
    X(ZIP,           PERMUTE,        "zip%h %d, %a, %b") \
    X(UZP,           PERMUTE,        "uzp%h %d, %a, %b") \
    X(TRN,           PERMUTE,        "trn%h %d, %a, %b") \
    X(EXT,           PERMUTE,        "ext %d, %a, %b, #%i") \
    X(REV,           PERMUTE,        "rev%i %d, %a") \
    X(TBL,           LOOK_UP,        "tbl %d, {%a}, %b") \
    X(TBX,           LOOK_UP,        "tbx %d, {%b}, %c", TIED) \
    X(DUP_QUAD,      PERMUTE,        "dup z%dR.q, z%aR.q[%i]") \
    X(INDEX,         LONG_SHIFT,     "index %d, #0, #1") \
    X(ADDVL,         COUNT,          "addvl %d, %a, #%i") \
    X(CNT_LANES,     COUNT,          "cnt%f %d") \
    X(CNT_MULTIPLE,  COUNT,          "cnt%f %d, all, mul #%i") \
    X(WHILELT,       PREDICATE,      "whilelt %d, x%aR, x%bR", SPOILS_FLAGS) \
    \
    /* Memory */ \
    X(LDR,           LOAD,           "ldr%s %dM, %m", LIR_READS) \
    X(LDR_SIGNED,    LOAD,           "ldrs%w %d, %m", LIR_READS) \
    X(LD1R,          LOAD_LANE,      "ld1r {%d}, %m", LIR_READS) \
    X(SVE_LD1,       LOAD,           "ld1%w {%dZ}, p%zR/z, %m", LIR_READS | GOVERNED) \
    X(SVE_LD1S,      LOAD,           "ld1s%w {%d}, p%zR/z, %m", LIR_READS | GOVERNED) \
    X(SVE_LD1R,      LOAD,           "ld1r%w {%d}, p%zR/z, %m", LIR_READS | GOVERNED) \
    X(SVE_LD1RQ,     LOAD,           "ld1rqb {z%dR.b}, p%zR/z, %m", LIR_READS | GOVERNED) \
    X(STR,           STORE,          "str%s %aM, %m", LIR_WRITES) \
    X(STP,           STORE_PAIR,     "stp %aM, %bM, [%cX, #%i]", LIR_WRITES) \
    X(SVE_ST1,       STORE,          "st1%w {%aZ}, p%zR, %m", LIR_WRITES | GOVERNED) \
    X(LDAXR,         LOAD,           "ldaxr%s %dM, [%aX]", LIR_READS | LIR_FENCE) \
    X(STLXR,         STORE,          "stlxr%s w%dR, %aM, [%bX]", LIR_WRITES | LIR_FENCE) \
    X(GATHER,        GATHER,         "ld1%w {%dZ}, p%zR/z, [%aX, %bZ%x]", LIR_READS | GOVERNED) \
    X(SCATTER,       SCATTER,        "st1%w {%aZ}, p%zR, [%bX, %cZ%x]", LIR_WRITES | GOVERNED) \
    X(PRFM,          LOAD,           "prfm #%i, [x%aR]", LIR_FENCE) \
    X(FROM_SP,       INTEGER,        "mov %d, sp", LIR_FENCE) \
    X(TO_SP,         INTEGER,        "mov sp, x%aR", LIR_READS | LIR_WRITES | LIR_FENCE) \
    \
    /* A block's exit */ \
    X(B_COND,        BRANCH,         "b.%k %L", LIR_FENCE | READS_FLAGS) \
    X(CBZ,           BRANCH,         "cb%e %aC, %L", LIR_FENCE) \
    X(TBZ,           BRANCH,         "tb%e %aC, #%i, %L", LIR_FENCE) \
    \
    /* These become other rows, once the frame is laid out */ \
    X(LOAD_ARGUMENT, LOAD,           "") \
    X(STORE_ARGUMENT, STORE,          "", LIR_WRITES | LIR_FENCE) \
    X(COPY,          LOGIC,          "", TIED | LIR_PINNED) /* the allocator adds a move, if one is needed */ \
    \
    /* The rest appear only after registers are allocated. Constants and copies */ \
    X(MOV_IMM,       INTEGER,        "mov %d, #%i") \
    X(MOVK,          INTEGER,        "movk %d, #%i%o", TIED) \
    X(MOVI,          CONSTANT,       "movi %d, #%i%o") \
    X(MVNI,          CONSTANT,       "mvni %d, #%i%o") \
    X(MOVI_MSL,      CONSTANT,       "movi %d, #%i, msl #%j") \
    X(MVNI_MSL,      CONSTANT,       "mvni %d, #%i, msl #%j") \
    X(FMOV_IMM,      CONSTANT,       "fmov %d, #%g") \
    X(DUP_IMM,       CONSTANT,       "dup %d, #%i") \
    X(DUPM,          CONSTANT,       "dupm %d, #%i") \
    X(PTRUE,         PREDICATE,      "ptrue %d") \
    X(MOVPRFX,       LOGIC,          "movprfx z%dR, z%aR") \
    X(PFALSE,        PREDICATE,      "pfalse %dB") \
    \
    /* Addresses, and the frame */ \
    X(ADRP,          INTEGER,        "adrp %d, %p") \
    X(ADD_IN_PAGE,   INTEGER,        "add %d, %a, %q") \
    X(LDR_ADDRESS,   LOAD,           "ldr %d, [%a, %q]", LIR_READS) \
    X(LDR_LITERAL,   LOAD,           "ldr q%dR, [%aX, %q]", LIR_READS) \
    X(LDP,           LOAD,           "ldp %dM, %aM, [%bX, #%i]", LIR_READS) \
    X(PUSH_RECORD,   STORE_PAIR,     "stp x29, x30, [sp, #%i]!", LIR_WRITES) \
    X(PROBE_BY_STORE, STORE,          "str xzr, [sp]", LIR_WRITES) \
    X(PROBE_BY_LOAD, LOAD,           "ldr xzr, [sp]", LIR_READS) \
    X(BTI,           INTEGER,        "bti c") \
    X(PACIASP,       INTEGER,        "paciasp") \
    X(AUTIASP,       INTEGER,        "autiasp") \
    \
    /* Jumps and calls */ \
    X(B,             BRANCH,         "b %L", NEVER_GOES_ON) \
    X(B_SYMBOL,      BRANCH,         "b %y", NEVER_GOES_ON) \
    X(BR,            BRANCH,         "br %aX", NEVER_GOES_ON) \
    X(RET,           BRANCH,         "ret", NEVER_GOES_ON) \
    X(BRK,           BRANCH,         "brk #1", NEVER_GOES_ON) \
    X(BL,            BRANCH,         "bl %y") \
    X(BLR,           BRANCH,         "blr %aX") \
    \
    /* Inline assembly, which counts as one instruction a line */ \
    X(ASM_LINE,      INTEGER,        "%U") \
    \
    /* No instructions: a label, and what an unwinder is told */ \
    X(LABEL,         NONE,           "%L:") \
    X(CFA,           NONE,           ".cfi_def_cfa %aX, %i") \
    X(CFA_OFFSET,    NONE,           ".cfi_def_cfa_offset %i") \
    X(CFA_REGISTER,  NONE,           ".cfi_def_cfa_register %aX") \
    X(CFI_SAVED,     NONE,           ".cfi_offset %j, %i") \
    X(CFI_RESTORED,  NONE,           ".cfi_restore %j") \
    X(CFI_SIGNED,    NONE,           ".cfi_negate_ra_state") \
    X(CFI_REMEMBER,  NONE,           ".cfi_remember_state") \
    X(CFI_RECALL,    NONE,           ".cfi_restore_state")

// The neutral constants, addresses, slots, allocas, calls, jumps, returns and traps keep their opcodes through selection.
#define A64_NAME(name, ...) A64_##name,
typedef enum { A64_BEFORE_FIRST = LIR_FIRST_TARGET_OP - 1, A64_INSTRUCTIONS(A64_NAME) } A64Op;
// clang-format on

typedef struct {
    const char *name;
    A64Work work;
    const char *text;
    int traits;
} A64Row;

extern const A64Row a64_rows[];
static inline const A64Row *a64_row(int op) { return &a64_rows[op - LIR_FIRST_TARGET_OP]; }

// None for a neutral opcode.
static inline int a64_traits(int op) { return op < LIR_FIRST_TARGET_OP ? 0 : a64_row(op)->traits; }

// Whether the result of an instruction, with this type and `high`, overwrites its first operand.
bool a64_is_tied(int op, LirType type, uint64_t high);

// The row's kind of work, as suits the registers that an instruction of this type works on.
A64Work a64_work_of(int op, LirType type, LirLane from);

static inline char lane_letter(LirLane lane) { return "bhsdhhsd"[lane]; }

// As the `high` of an instruction that MERGES: its predicate is not all true, so its operands no longer commute.
enum { IS_MASKED = 1 };

// In the machine's order. UO is SVE's name for unordered.
typedef enum { EQ, NE, HS, LO, MI, PL, VS, VC, HI, LS, GE, LT, GT, LE, UO } A64Condition;
static inline A64Condition opposite_condition(A64Condition condition) { return (A64Condition)(condition ^ 1); }

// A conditional comparison has, above the condition in `high`, the flags that it sets if that does not hold.
enum { CONDITION_BITS = 4 };
