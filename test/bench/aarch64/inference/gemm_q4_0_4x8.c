#include "repacked.h"

void check_kernel(void) { check_gemm(8); }
