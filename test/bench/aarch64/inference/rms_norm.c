#include "../harness.h"

void check_kernel(void) {
    long length = 16 * extent(128, 1, 9);
    Buffer *x = INPUT(F32, length), *weight = INPUT(F32, length), *y = OUTPUT(F32, length);
    double epsilon = given_f32_argument(0x1p-10), sum = 0;
    call_kernel();
    FOR (i, length) sum += AT(x, i) * AT(x, i);
    FOR (i, length) {
        double want = AT(x, i) / sqrt(sum / length + epsilon) * AT(weight, i);
        EXPECT(want, f32_bound(8 + length / 32, fabs(want)), y, i);
    }
}
