// The machine's instructions. One row serves scalars, Neon and SVE wherever they share a spelling.
//
// In a row's text %d is the result and %a, %b, %c and %z are the first, second, third and last operands, each written
// as the instruction's type suggests. A capital after it chooses another view of the register:
//   F  with lanes of `from`               H  the half of those that `high` picks      N  likewise, of the type's lanes
//   E  the lane `imm`                     L  the lane `imm` among those of `from`     S  one lane, as a float scalar
//   B  as bits, for logic                 G  a general register for one lane          Z  scalable
//   M  as large as the access             R  its number alone                         T  "cmp" of it and what follows
// The rest:
//   %i imm       %h 1 or 2, by high       %t the letter of the type's lane    %k the condition in high
//   %j high      %2 a 2 if high           %f the letter of `from`'s size      %s %w, if a general register needs it
//   %m address   %l lo or hi, by high     %w the letter of the access's size
// Moves and constants leave the flags alone, and x16 and x17 are any row's to use.
#pragma once

#include "aarch64/features.h"
#include "lir/regalloc/machine.h"

typedef enum {
    TIED = 1 << 9,        // the result overwrites %a
    MERGES = 1 << 10,     // on SVE it is tied, and takes an all-true predicate last, which is written after %d
    GOVERNED = 1 << 11,   // its last operand is a predicate
    BY_ELEMENT = 1 << 12, // %z is read by lane, and so lies in v0 to v15 if that has 16 bits
    NARROWS = 1 << 13,    // it fills the low half of the result; with `high`, the high half of %a
    COMMUTES = LIR_COMMUTES,
    NEUTRAL_FLAGS = TIED - 1, // the bits that are LirOpFlags
} InstructionFlags;

// clang-format off
#define A64_INSTRUCTIONS(X) \
    X(ADD,          "add %d, %a, %b") \
    X(SUB,          "sub %d, %a, %b") \
    X(ADD_IMM,      "add %d, %a, #%i") \
    X(SUB_IMM,      "sub %d, %a, #%i") \
    X(ADD_SHIFTED,  "add %d, %a, %b, lsl #%i") \
    X(SUB_SHIFTED,  "sub %d, %a, %b, lsl #%i") \
    X(NEG,          "neg %d, %a", MERGES) \
    X(MUL,          "mul %d, %a, %b", MERGES | COMMUTES) \
    X(MADD,         "madd %d, %b, %c, %a") \
    X(MSUB,         "msub %d, %b, %c, %a") \
    X(MLA,          "mla %d, %b, %c", TIED | MERGES) \
    X(MLS,          "mls %d, %b, %c", TIED | MERGES) \
    X(MUL_LANE,     "mul %d, %a, %bE", BY_ELEMENT) \
    X(MLA_LANE,     "mla %d, %b, %cE", TIED | BY_ELEMENT) \
    X(MUL_64,       "umov x16, v%aR.d[1]; umov x17, v%bR.d[1]; mul x17, x16, x17; fmov x16, d%aR; ins v%dR.d[1], x17; " \
                    "fmov x17, d%bR; mul x16, x16, x17; ins v%dR.d[0], x16") \
    X(SMULH,        "smulh %d, %a, %b", MERGES | COMMUTES) \
    X(UMULH,        "umulh %d, %a, %b", MERGES | COMMUTES) \
    X(SDIV,         "sdiv %d, %a, %b", MERGES) \
    X(UDIV,         "udiv %d, %a, %b", MERGES) \
    X(SMIN,         "smin %d, %a, %b", MERGES | COMMUTES) \
    X(SMAX,         "smax %d, %a, %b", MERGES | COMMUTES) \
    X(UMIN,         "umin %d, %a, %b", MERGES | COMMUTES) \
    X(UMAX,         "umax %d, %a, %b", MERGES | COMMUTES) \
    X(ABS,          "abs %d, %a", MERGES) \
    X(SMIN_SCALAR,  "cmp %a, %b; csel %d, %a, %b, lt") \
    X(SMAX_SCALAR,  "cmp %a, %b; csel %d, %a, %b, gt") \
    X(UMIN_SCALAR,  "cmp %a, %b; csel %d, %a, %b, lo") \
    X(UMAX_SCALAR,  "cmp %a, %b; csel %d, %a, %b, hi") \
    X(ABS_SCALAR,   "cmp %a, #0; cneg %d, %a, lt") \
    X(CLZ,          "clz %d, %a", MERGES) \
    X(CNT,          "cnt %d, %a", MERGES) \
    X(CNT_16,       "cnt %dB, %aB; uaddlp %d, %dB") \
    X(CNT_32,       "cnt %dB, %aB; uaddlp v%dR.8h, %dB; uaddlp %d, v%dR.8h") \
    X(CNT_64,       "cnt %dB, %aB; uaddlp v%dR.8h, %dB; uaddlp v%dR.4s, v%dR.8h; uaddlp %d, v%dR.4s") \
    X(ADDP,         "addp %d, %a, %b") \
    \
    X(AND,          "and %dB, %aB, %bB") \
    X(ORR,          "orr %dB, %aB, %bB") \
    X(EOR,          "eor %dB, %aB, %bB") \
    X(BIC,          "bic %dB, %aB, %bB") \
    X(MVN,          "mvn %dB, %aB") \
    X(AND_IMM,      "and %d, %a, #%i") \
    X(ORR_IMM,      "orr %d, %a, #%i") \
    X(EOR_IMM,      "eor %d, %a, #%i") \
    X(ORR_SHIFTED,  "orr %d, %a, %b, lsl #%i") \
    X(AND_MASKS,    "and %dB, p%aR/z, %bB, %bB") \
    X(ORR_MASKS,    "sel %dB, p%aR, %aB, %bB") \
    X(EOR_MASKS,    "eor %dB, p%zR/z, %aB, %bB", GOVERNED) \
    X(LSL,          "lsl %d, %a, %b", MERGES) \
    X(LSR,          "lsr %d, %a, %b", MERGES) \
    X(ASR,          "asr %d, %a, %b", MERGES) \
    X(LSL_IMM,      "lsl %d, %a, #%i") \
    X(LSR_IMM,      "lsr %d, %a, #%i") \
    X(ASR_IMM,      "asr %d, %a, #%i") \
    X(SHL,          "shl %d, %a, #%i") \
    X(USHR,         "ushr %d, %a, #%i") \
    X(SSHR,         "sshr %d, %a, #%i") \
    X(USHL,         "ushl %d, %a, %b") \
    X(SSHL,         "sshl %d, %a, %b") \
    X(SBFX,         "sbfx %d, %a, #%j, #%i") \
    X(UBFX,         "ubfx %d, %a, #%j, #%i") \
    X(BFI,          "bfi %d, %b, #%j, #%i", TIED) \
    X(SXT,          "sxt%f %d, %a", MERGES) \
    X(SVE_ADD_IMM,  "add %d, %a, #%i", TIED) \
    X(SVE_AND_IMM,  "and %d, %a, #%i", TIED) \
    \
    X(SXTL,         "sxtl%2 %d, %aH") \
    X(UXTL,         "uxtl%2 %d, %aH") \
    X(SADDL,        "saddl%2 %d, %aH, %bH") \
    X(UADDL,        "uaddl%2 %d, %aH, %bH") \
    X(SSUBL,        "ssubl%2 %d, %aH, %bH") \
    X(USUBL,        "usubl%2 %d, %aH, %bH") \
    X(SADDW,        "saddw%2 %d, %a, %bH") \
    X(UADDW,        "uaddw%2 %d, %a, %bH") \
    X(SSUBW,        "ssubw%2 %d, %a, %bH") \
    X(USUBW,        "usubw%2 %d, %a, %bH") \
    X(SMULL,        "smull%2 %d, %aH, %bH") \
    X(UMULL,        "umull%2 %d, %aH, %bH") \
    X(SMLAL,        "smlal%2 %d, %bH, %cH", TIED) \
    X(UMLAL,        "umlal%2 %d, %bH, %cH", TIED) \
    X(SMULL_LANE,   "smull%2 %d, %aH, %bL", BY_ELEMENT) \
    X(UMULL_LANE,   "umull%2 %d, %aH, %bL", BY_ELEMENT) \
    X(SMLAL_LANE,   "smlal%2 %d, %bH, %cL", TIED | BY_ELEMENT) \
    X(UMLAL_LANE,   "umlal%2 %d, %bH, %cL", TIED | BY_ELEMENT) \
    X(SUNPK,        "sunpk%l %d, %aF") \
    X(UUNPK,        "uunpk%l %d, %aF") \
    X(PUNPK,        "punpk%l p%dR.h, %aB") \
    X(SQXTN,        "sqxtn%2 %dN, %zF", NARROWS) \
    X(SQXTUN,       "sqxtun%2 %dN, %zF", NARROWS) \
    \
    X(SADALP,       "sadalp %d, %bF", TIED) \
    X(UADALP,       "uadalp %d, %bF", TIED) \
    X(SDOT,         "sdot %d, %bF, %cF", TIED) \
    X(UDOT,         "udot %d, %bF, %cF", TIED) \
    X(USDOT,        "usdot %d, %bF, %cF", TIED) \
    X(SDOT_LANE,    "sdot %d, %bF, v%cR.4b[%i]", TIED) \
    X(UDOT_LANE,    "udot %d, %bF, v%cR.4b[%i]", TIED) \
    X(USDOT_LANE,   "usdot %d, %bF, v%cR.4b[%i]", TIED) \
    X(SUDOT_LANE,   "sudot %d, %bF, v%cR.4b[%i]", TIED) \
    X(SMMLA,        "smmla %d, %bF, %cF", TIED) \
    X(UMMLA,        "ummla %d, %bF, %cF", TIED) \
    X(USMMLA,       "usmmla %d, %bF, %cF", TIED) \
    X(BFMMLA,       "bfmmla %d, %bF, %cF", TIED) \
    \
    X(FADD,         "fadd %d, %a, %b") \
    X(FSUB,         "fsub %d, %a, %b") \
    X(FMUL,         "fmul %d, %a, %b") \
    X(FDIV,         "fdiv %d, %a, %b", MERGES) \
    X(FMADD,        "fmadd %d, %b, %c, %a") \
    X(FMSUB,        "fmsub %d, %b, %c, %a") \
    X(FMLA,         "fmla %d, %b, %c", TIED | MERGES) \
    X(FMLS,         "fmls %d, %b, %c", TIED | MERGES) \
    X(FMUL_LANE,    "fmul %d, %a, %bE", BY_ELEMENT) \
    X(FMLA_LANE,    "fmla %d, %b, %cE", TIED | BY_ELEMENT) \
    X(FMLAL,        "fmlal%2 %d, v%bR.4h, v%cR.4h", TIED) \
    X(FMLAL_LANE,   "fmlal%2 %d, v%bR.4h, %cL", TIED | BY_ELEMENT) \
    X(FADDP,        "faddp %d, %a, %b") \
    X(FNEG,         "fneg %d, %a", MERGES) \
    X(FABS,         "fabs %d, %a", MERGES) \
    X(FSQRT,        "fsqrt %d, %a", MERGES) \
    X(FRSQRTE,      "frsqrte %d, %a") \
    X(FRSQRTS,      "frsqrts %d, %a, %b") \
    X(FMINNM,       "fminnm %d, %a, %b", MERGES) \
    X(FMAXNM,       "fmaxnm %d, %a, %b", MERGES) \
    X(FMIN,         "fmin %d, %a, %b", MERGES) \
    X(FMAX,         "fmax %d, %a, %b", MERGES) \
    X(FRINTM,       "frintm %d, %a", MERGES) \
    X(FRINTP,       "frintp %d, %a", MERGES) \
    X(FRINTZ,       "frintz %d, %a", MERGES) \
    X(FRINTN,       "frintn %d, %a", MERGES) \
    X(FRINTA,       "frinta %d, %a", MERGES) \
    X(SCVTF,        "scvtf %d, %aF", MERGES) \
    X(UCVTF,        "ucvtf %d, %aF", MERGES) \
    X(FCVTZS,       "fcvtzs %d, %aF", MERGES) \
    X(FCVTZU,       "fcvtzu %d, %aF", MERGES) \
    X(FCVTNS,       "fcvtns %d, %aF") \
    X(FCVTNU,       "fcvtnu %d, %aF") \
    X(FCVTAS,       "fcvtas %d, %aF") \
    X(FCVTAU,       "fcvtau %d, %aF") \
    X(FCVTMS,       "fcvtms %d, %aF") \
    X(FCVTPS,       "fcvtps %d, %aF") \
    X(FCVT,         "fcvt %d, %aF", MERGES) \
    X(BFCVT,        "bfcvt %d, %aF", MERGES) \
    X(FCVTL,        "fcvtl%2 %d, %aH") \
    X(FCVTN,        "fcvtn%2 %dN, %zF", NARROWS) \
    X(BFCVTN,       "bfcvtn%2 %dN, %zF", NARROWS) \
    \
    X(ADDV,         "addv %dS, %a") \
    X(SMINV,        "sminv %dS, %a") \
    X(SMAXV,        "smaxv %dS, %a") \
    X(UMINV,        "uminv %dS, %a") \
    X(UMAXV,        "umaxv %dS, %a") \
    X(FMINV,        "fminv %dS, %a") \
    X(FMAXV,        "fmaxv %dS, %a") \
    X(FMINNMV,      "fminnmv %dS, %a") \
    X(FMAXNMV,      "fmaxnmv %dS, %a") \
    X(ADD_PAIR,     "addp %dS, %a") \
    X(FADD_PAIR,    "faddp %dS, %a") \
    X(FADD_FOUR,    "faddp %d, %a, %a; faddp %dS, v%dR.2s") \
    X(SVE_ADDV,     "uaddv d%dR, p%zR, %aZ") \
    X(SVE_ANDV,     "andv %dS, p%zR, %aZ") \
    X(SVE_ORV,      "orv %dS, p%zR, %aZ") \
    X(SVE_EORV,     "eorv %dS, p%zR, %aZ") \
    X(SVE_SMINV,    "sminv %dS, p%zR, %aZ") \
    X(SVE_SMAXV,    "smaxv %dS, p%zR, %aZ") \
    X(SVE_UMINV,    "uminv %dS, p%zR, %aZ") \
    X(SVE_UMAXV,    "umaxv %dS, p%zR, %aZ") \
    X(SVE_FADDV,    "faddv %dS, p%zR, %aZ") \
    X(SVE_FMINV,    "fminv %dS, p%zR, %aZ") \
    X(SVE_FMAXV,    "fmaxv %dS, p%zR, %aZ") \
    X(SVE_FMINNMV,  "fminnmv %dS, p%zR, %aZ") \
    X(SVE_FMAXNMV,  "fmaxnmv %dS, p%zR, %aZ") \
    X(FADDA,        "fadda %dS, p%zR, %aS, %bZ", TIED) \
    \
    X(CSET,         "%aT; cset %d, %k") \
    X(CSEL,         "%cT; csel %d, %a, %b, %k") \
    X(FCSEL,        "%cT; fcsel d%dR, d%aR, d%bR, %k") \
    X(BRANCH,       "%aT", LIR_FENCE) \
    X(SUBS,         "subs %d, %a, %b", LIR_STAYS_LAST | LIR_FENCE) \
    X(SUBS_IMM,     "subs %d, %a, #%i", LIR_STAYS_LAST | LIR_FENCE) \
    X(CM,           "cm%k %dF, %aF, %bF") \
    X(CM_ZERO,      "cm%k %dF, %aF, #0") \
    X(FCM,          "fcm%k %dF, %aF, %bF") \
    X(SVE_CMP,      "cmp%k p%dR.%t, p%zR/z, %aZ, %bZ", GOVERNED) \
    X(SVE_FCM,      "fcm%k p%dR.%t, p%zR/z, %aZ, %bZ", GOVERNED) \
    X(BIT,          "bit %dB, %bB, %cB", TIED) \
    X(SEL,          "sel %d, p%cR, %a, %b") \
    X(SEL_MASKS,    "sel %dB, p%cR, %aB, %bB") \
    \
    X(MOV,          "mov %dB, %aB") \
    X(TO_VECTOR,    "fmov d%dR, x%aR") \
    X(UMOV,         "umov %d, %aL") \
    X(SMOV,         "smov %d, %aL") \
    X(DUP,          "dup %d, %aE") \
    X(DUP_GENERAL,  "dup %d, %aG") \
    X(INS,          "ins v%dR.%t[%j], %bE", TIED) \
    X(INS_GENERAL,  "ins v%dR.%t[%j], %bG", TIED) \
    X(ZIP,          "zip%h %d, %a, %b") \
    X(UZP,          "uzp%h %d, %a, %b") \
    X(TRN,          "trn%h %d, %a, %b") \
    X(EXT,          "ext %d, %a, %b, #%i") \
    X(REV,          "rev%i %d, %a") \
    X(TBL,          "tbl %d, {%a}, %b") \
    X(TBX,          "tbx %d, {%b}, %c", TIED) \
    X(DUP_QUAD,     "dup z%dR.q, z%aR.q[%i]") \
    X(INDEX,        "index %d, #0, #1") \
    X(VSCALE,       "cntd %d; lsr %d, %d, #1") \
    X(WHILELT,      "whilelt %d, x%aR, x%bR") \
    \
    X(LDR,          "ldr%s %dM, %m", LIR_READS) \
    X(LDR_SIGNED,   "ldrs%w %d, %m", LIR_READS) \
    X(LD1R,         "ld1r {%d}, %m", LIR_READS) \
    X(SVE_LD1,      "ld1%w {%d}, p%zR/z, %m", LIR_READS | GOVERNED) \
    X(SVE_LD1S,     "ld1s%w {%d}, p%zR/z, %m", LIR_READS | GOVERNED) \
    X(SVE_LD1R,     "ld1r%w {%d}, p%zR/z, %m", LIR_READS | GOVERNED) \
    X(SVE_LD1RQ,    "ld1rqb {z%dR.b}, p%zR/z, %m", LIR_READS | GOVERNED) \
    X(STR,          "str%s %aM, %m", LIR_WRITES) \
    X(STP,          "stp %aM, %bM, [x%cR, #%i]", LIR_WRITES) \
    X(SVE_ST1,      "st1%w {%a}, p%zR, %m", LIR_WRITES | GOVERNED) \
    X(PRFM,         "prfm #%i, [x%aR]", LIR_FENCE) \
    X(FROM_SP,      "mov %d, sp", LIR_FENCE) \
    X(TO_SP,        "mov sp, x%aR", LIR_READS | LIR_WRITES | LIR_FENCE) \
    /* These need the frame, and frame.c writes them. */ \
    X(LOAD_ARGUMENT,  "") \
    X(STORE_ARGUMENT, "", LIR_WRITES | LIR_FENCE)

// The neutral constants, addresses, slots, allocas, calls, jumps, returns and traps stay as they are.
#define A64_NAME(name, ...) A64_##name,
typedef enum { A64_BEFORE_FIRST = LIR_FIRST_TARGET_OP - 1, A64_INSTRUCTIONS(A64_NAME) } A64Op;
// clang-format on

typedef struct {
    const char *name, *text;
    int flags; // LirOpFlags and InstructionFlags
} Instruction;

const Instruction *a64_instruction(int op);

static inline char lane_letter(LirLane lane) { return "bhsdhhsd"[lane]; }

// In the machine's order, where c ^ 1 is c's opposite. UO is SVE's name for unordered.
typedef enum { EQ, NE, HS, LO, MI, PL, VS, VC, HI, LS, GE, LT, GT, LE, UO } Condition;

enum { ARGUMENT_REGISTERS = 8, ARGUMENT_PREDICATES = 4 };

LirTarget a64_target(unsigned features);

// With `few_registers`, spilling is the common case.
const Machine *a64_machine(bool few_registers);
