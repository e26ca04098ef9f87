/* The stated limits; docs/description.md lists them for users. */
#pragma once

enum {
    MAX_ENDPOINTS = 1 << 22,
#ifdef FUZZING
    MAX_FABRIC_PORTS = 1 << 10, /* so that the fuzzer's time goes to the readers */
#else
    MAX_FABRIC_PORTS = 1 << 26,
#endif
    MAX_PORTS = 512,
    MAX_COMPOSITE_PORTS = 4096, /* of an unbuffered delta network or a circuit switch */
    MAX_VCS = 32,
    MAX_BUFFER = 1024,
    MAX_PACKET = 65535,
    MAX_DATA_BITS = 4096,
    MAX_LATENCY = 4096,
    MAX_STAGE_DELAY = 64,
    MAX_ITERATIONS = 16,
    MAX_DIMENSIONS = 22,
    MAX_TABLE_SWITCHES = 8192,
    MAX_DESCRIPTION_BYTES = 4 << 20,
    MAX_KEYS = 1024,
    MAX_NESTING = 8,
};
