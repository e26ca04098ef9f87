#include "command.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

const struct reply *flitloom(const char *arguments)
{
    static struct reply reply;
    free(reply.out);
    free(reply.err);
    json_decref(reply.json);
    const char *out = scratch_path("out");
    const char *err = scratch_path("err");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out, O_WRONLY | O_CREAT | O_TRUNC,
                                     0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err, O_WRONLY | O_CREAT | O_TRUNC,
                                     0600);
    /* From elsewhere, to show that it needs nothing from the checkout. */
    posix_spawn_file_actions_addchdir_np(&actions, scratch_path(""));
    pid_t process = 0;
    int status = 0;
    assert_int_equal(posix_spawn(&process, getenv("FLITLOOM") ?: "", &actions, NULL,
                                 (char *const *)words(text("flitloom %s", arguments)), environ),
                     0);
    posix_spawn_file_actions_destroy(&actions);
    assert_int_equal(waitpid(process, &status, 0), process);
    assert_true(WIFEXITED(status));
    reply = (struct reply){WEXITSTATUS(status), read_text(out), read_text(err), NULL};
    reply.json = json_loads(reply.out, 0, NULL);
    return &reply;
}

json_t *field(const struct reply *reply, const char *path)
{
    json_t *value = reply->json;
    for (const char *key = path; *key; key += *key == '.') {
        size_t length = strcspn(key, ".");
        value = json_object_getn(value, key, length);
        key += length;
    }
    if (!value)
        fail_msg("no %s in: %s%s", path, reply->out, reply->err);
    return value;
}
