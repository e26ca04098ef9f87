/* Sends three words from one corner of a mesh to the other, and prints them as they arrive. */
#include <flitloom.h>

#include <stdio.h>

int main(void)
{
    const uint32_t words[] = {0xcafe, 0xf00d, 0xbeef};
    flitloom_error error;
    flitloom_fabric *fabric = flitloom_fabric_open("mesh", NULL, &error);
    flitloom_sim *sim = fabric ? flitloom_sim_open(fabric, FLITLOOM_HOSTED, &error) : NULL;
    bool ok = sim != NULL;
    for (unsigned sent = 0, received = 0; ok && received < 3;) {
        if (sent < 3 && flitloom_host_can_offer(sim, 0)) {
            flitloom_flit flit = {.destination = 63, .tail = sent == 2, .data = &words[sent]};
            ok = flitloom_host_offer(sim, 0, &flit, &error);
            sent++;
        }
        unsigned cycle = (unsigned)flitloom_sim_cycle(sim);
        ok = ok && flitloom_sim_advance(sim, 1, &error);
        const flitloom_wire *flit = flitloom_host_received(sim, 63);
        if (flit) {
            printf("cycle %u: %x\n", cycle, *(const uint32_t *)(flit + 1));
            received++;
        }
    }
    if (!ok)
        fprintf(stderr, "%s\n", error.text);
    flitloom_sim_close(sim);
    flitloom_fabric_close(fabric);
    return !ok;
}
