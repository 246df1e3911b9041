#include "../harness.h"

void check_kernel(void) {
    long length = extent(1021, 0, 40);
    Buffer *x = INPUT(F16, length), *y = OUTPUT(F16, length);
    FOR (i, length) PUT(4 * draw(F32), F16, x, i);
    call_kernel();
    FOR (i, length) {
        double v = AT(x, i), want = v / 2 * (1 + tanh(0.7978846 * v + 0.0356774 * v * v * v));
        EXPECT(want, 0x1p-10 * fabs(want) + 0x1p-19, y, i);
    }
}
