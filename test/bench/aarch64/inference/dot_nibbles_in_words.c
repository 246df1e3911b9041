#include "../harness.h"

void check_kernel(void) {
    long count = extent(32, 0, 9);
    Buffer *w = INPUT(U32, count, 4), *a = INPUT(S8, count, 32), *out = OUTPUT(S32, 1);
    call_kernel();
    double sum = 0;
    FOR (i, count) {
        FOR (k, 32) {
            long code = (long)AT(w, i, k / 8) >> k % 8 * 4 & 15;
            sum += (double)(code - 8) * AT(a, i, k);
        }
    }
    EXPECT(sum, 0, out, 0);
}
