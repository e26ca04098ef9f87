/* The Makefile compiles this file, and no other, for AVX2 and BMI2. */
#include "engine/kernel_body.h"

const struct kernel avx2_kernel = {"avx2", pick_router_step, switches_step, endpoints_step};
