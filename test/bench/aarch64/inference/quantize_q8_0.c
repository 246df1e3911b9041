#include "../harness.h"

void check_kernel(void) {
    long blocks = extent(64, 0, 9);
    Buffer *x = INPUT(F32, blocks, 32), *y = OUTPUT(S8, blocks, 34);
    if (blocks > 2)
        FOR (k, 32) PUT(0, F32, x, 2, k);
    call_kernel();
    FOR (b, blocks) {
        float peak = 0;
        FOR (k, 32) peak = fmaxf(peak, fabs(AT(x, b, k)));
        float d = peak / 127, inverse = d ? 1 / d : 0;
        EXPECT_FIELD((__fp16)d, 0, F16, y, b, 0);
        FOR (k, 32) EXPECT(rintf((float)AT(x, b, k) * inverse), 0, y, b, 2 + k);
    }
}
