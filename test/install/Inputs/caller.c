#include <stdio.h>
#include <string.h>

#include "gemm.h"
#include "plain/gemm.h"

int main(void) {
    static int8_t a[128 * 8 * 8], b[128 * 8 * 8];
    static int32_t c[8 * 8];
    memset(a, 2, sizeof a);
    memset(b, -3, sizeof b);
    gemm(a, b, c);
    gemm_plain(a, b, c);
    printf("%d\n", c[63]);
}
