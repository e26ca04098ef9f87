/* BookSim 2 configuration files. */
#pragma once

#include "base/file.h"
#include "formats/settings.h"

/* Whether the text's first statement is an assignment, and not YAML. */
bool booksim_recognizes(struct file file);

/* Adds the assignments in `file` to `config`, under BookSim's own names. An argument has no
 * name. A word with parameters, such as islip(2), becomes the word, and a list under the key
 * with "()" appended. */
bool booksim_read(struct settings *config, struct file file);

/* Turns those assignments into our own keys, and refuses what we do not model. */
bool booksim_translate(struct settings *config, struct settings *settings);

/* Refuses unknown keys, and settings of features that we do not model. */
bool booksim_check_keys(struct settings *config);
