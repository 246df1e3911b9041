#include "../harness.h"

void check_kernel(void) {
    long length = 16 * extent(32, 1, 9), masked = extent(0, 3, 15), spread = extent(8, 1, 120);
    Buffer *x = INPUT(F32, length), *y = OUTPUT(F32, length);
    FOR (i, length) PUT(i < length - masked ? spread * draw(F32) : -INFINITY, F32, x, i);
    call_kernel();
    float peak = -INFINITY;
    double sum = 0;
    FOR (i, length) peak = fmaxf(peak, AT(x, i));
    FOR (i, length) sum += exp((double)((float)AT(x, i) - peak));
    FOR (i, length) {
        double share = exp((double)((float)AT(x, i) - peak)) / sum;
        EXPECT(share, i < length - masked ? f32_bound(12 + length / 32, share) + 0x1p-125 : 0, y, i);
    }
}
