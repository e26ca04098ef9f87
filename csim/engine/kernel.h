/* The code that runs every cycle, compiled once for each instruction set from kernel_body.h. */
#pragma once

#include "blocks/router.h"
#include "blocks/switch.h"
#include "flitloom.h"

struct kernel {
    const char *isa;
    router_step_fn *(*router_step)(uint32_t vcs, bool wide);
    void (*switches_step)(struct switches *switches, uint64_t cycle);
    bool (*endpoints_step)(flitloom_sim *sim); /* false if out of memory */
};

extern const struct kernel portable_kernel, avx2_kernel;

/* For switches of more than BYTE_LANE_PORTS ports. */
extern router_step_fn *const step_widest_routers;

static inline const struct kernel *fastest_kernel(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
        return &avx2_kernel;
#endif
    return &portable_kernel;
}
