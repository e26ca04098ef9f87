/* Finds a description, and reads it and its overrides in whichever format it has. */
#pragma once

#include "base/file.h"
#include "formats/settings.h"

/* The files of topologies/, built into the library; the last has no name. */
extern const struct file shipped_fabrics[];

bool description_find(struct file *file, const char *name, struct arena *arena,
                      flitloom_error *error);
bool description_read(struct settings *settings, struct file file, const char *const *overrides);
/* A shipped fabric's name, and its opening comment. False past the last. */
bool description_shipped(size_t index, flitloom_item *item);
