/* Specializes the step functions for the instruction set of the file that includes it. */
#pragma once

#include "blocks/router_step.h"
#include "blocks/switch_step.h"
#include "engine/endpoints_step.h"
#include "engine/kernel.h"

ROUTER_STEP(step_one_vc, 1, 1, false)
ROUTER_STEP(step_two_vcs, 2, 1, false)
ROUTER_STEP(step_four_vcs, 4, 1, false)
ROUTER_STEP(step_one_bank, 0, 1, false)
ROUTER_STEP(step_two_banks, 0, 2, false)
ROUTER_STEP(step_any_banks, 0, 0, false)
ROUTER_STEP(step_wide_four_vcs, 4, 1, true)
ROUTER_STEP(step_wide_one_bank, 0, 1, true)
ROUTER_STEP(step_wide_any_banks, 0, 0, true)

static router_step_fn *pick_router_step(uint32_t vcs, bool wide)
{
    if (wide && vcs == 4)
        return step_wide_four_vcs;
    if (wide)
        return vcs <= BANK_VCS ? step_wide_one_bank : step_wide_any_banks;
    if (vcs > BANK_VCS)
        return vcs <= 2 * BANK_VCS ? step_two_banks : step_any_banks;
    switch (vcs) {
    case 1:
        return step_one_vc;
    case 2:
        return step_two_vcs;
    case 4:
        return step_four_vcs;
    default:
        return step_one_bank;
    }
}
