/* YAML descriptions. Nested mappings become dotted keys. */
#pragma once

#include "base/file.h"
#include "formats/settings.h"

bool yaml_read_description(struct settings *settings, struct file file);
/* One key=value argument, whose value is YAML. */
bool yaml_read_override(struct settings *settings, const char *argument);
