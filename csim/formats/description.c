#include "formats/description.h"

#include "base/error.h"
#include "formats/booksim.h"
#include "formats/yaml.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

bool description_shipped(size_t index, flitloom_item *item)
{
    const struct file *file = shipped_fabrics;
    while (file->name && index--)
        file++;
    if (!file->name)
        return false;
    const char *comment = file->text + strspn(file->text, "# ");
    snprintf(item->name, sizeof item->name, "%.*s", (int)strcspn(file->name, "."), file->name);
    snprintf(item->summary, sizeof item->summary, "%.*s", (int)strcspn(comment, "\n"), comment);
    return true;
}

bool description_find(struct file *file, const char *name, struct arena *arena,
                      flitloom_error *error)
{
    flitloom_item item;
    for (size_t index = 0; description_shipped(index, &item); index++)
        if (!strcmp(name, item.name)) {
            *file = shipped_fabrics[index];
            return true;
        }
    if (!strpbrk(name, "./") && access(name, F_OK))
        return fail(error, FLITLOOM_INVALID,
                    "%s: neither a file nor a shipped fabric; 'flitloom list' names those", name);
    return file_read(file, name, MAX_DESCRIPTION_BYTES, arena, error);
}

static bool has_extension(const char *name, const char *extension)
{
    const char *dot = strrchr(name, '.');
    return dot && !strcasecmp(dot, extension);
}

/* BookSim's keys have no dot, and ours all have one or open a mapping. */
static bool is_booksim_override(const char *argument)
{
    return argument[strcspn(argument, ".=")] == '=' && !strchr(argument, ':');
}

static bool read_booksim(struct settings *settings, struct file file, const char *const *overrides)
{
    struct settings config;
    settings_init(&config, file.name, settings->arena, settings->error);
    booksim_read(&config, file);
    for (; *overrides; overrides++)
        if (is_booksim_override(*overrides))
            booksim_read(&config, (struct file){NULL, *overrides, strlen(*overrides)});
    return booksim_translate(&config, settings);
}

bool description_read(struct settings *settings, struct file file, const char *const *overrides)
{
    static const char *const none[] = {NULL};
    overrides = overrides ?: none;
    if (file.length > MAX_DESCRIPTION_BYTES)
        return settings_fail(settings, file.name, "larger than the limit of %d MiB",
                             MAX_DESCRIPTION_BYTES >> 20);
    bool booksim = has_extension(file.name, ".cfg") || has_extension(file.name, ".icnt") ||
                   booksim_recognizes(file);
    if (!settings_ok(settings) || !(booksim ? read_booksim(settings, file, overrides)
                                            : yaml_read_description(settings, file)))
        return false;
    settings->past_file = true;
    for (; *overrides; overrides++)
        if (!(booksim && is_booksim_override(*overrides)))
            yaml_read_override(settings, *overrides);
    return settings_ok(settings);
}
