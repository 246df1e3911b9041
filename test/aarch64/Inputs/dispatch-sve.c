#include <arm_sve.h>
#include <assert.h>

svint32_t masked_sum(svbool_t mask, svint32_t a, svint32_t b);

// It has every feature, and spoils all of these registers that an ordinary function may.
unsigned long getauxval(unsigned long entry) {
    __asm__(".irp n, 0,1,2,3,4,5,6,7,16,17,18,19,20,21,22,23\n dup z\\n\\().b, #0\n.endr\n"
            ".irp n, 8,9,10,11,12,13,14,15\n fmov d\\n, d\\n\n.endr\n"
            ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n pfalse p\\n\\().b\n.endr");
    return -1UL;
}

int main(void) {
    svbool_t first_ten = svwhilelt_b32(0, 10);
    svint32_t steps = svindex_s32(0, 1);
    __asm__("" : "+w"(steps), "+Upa"(first_ten)); // so that they stay in registers over the call
    svint32_t sums = masked_sum(first_ten, steps, svdup_s32(100));
    assert(svaddv(svptrue_b32(), sums) == 120 + 1000);
    assert(svaddv(first_ten, steps) == 45);
}
