#include "../harness.h"

void check_kernel(void) {
    long length = 8 * extent(64, 0, 40), spread = extent(8, 1, 200);
    Buffer *x = INPUT(F32, length), *gate = INPUT(F32, length), *y = OUTPUT(F32, length);
    FOR (i, length) PUT(spread * draw(F32), F32, x, i);
    call_kernel();
    FOR (i, length) {
        double want = AT(x, i) / (1 + exp(-AT(x, i))) * AT(gate, i);
        EXPECT(want, f32_bound(8, fabs(want)) + 0x1p-118, y, i);
    }
}
