#include "lockstep/build.h"

#include "base/draft.h"
#include "base/error.h"
#include "base/hash.h"
#include "lockstep/jobs.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_SOURCES = 256, MAX_SOURCE_BYTES = 16 << 20, MAX_PATH_BYTES = 4096 };

/* Loops stay loops, and wide vectors stay arrays, or a large switch takes minutes to compile. */
static const char verilator_flags[] =
    "--cc --prefix Vnode --top-module lockstep_node -y .. --Mdir . -O3 --x-assign unique "
    "--x-initial unique --assert --no-timing -Wno-fatal -Wno-lint -Wno-style --unroll-count 16384 "
    "--unroll-stmts 400 --expand-limit 8 --output-split 0 --output-split-cfuncs 2000 "
    "../lockstep_node.sv ";
static const char compiler_flags[] =
    "-std=c++17 -fPIC -fvisibility=hidden -w -DVL_USER_FINISH -DVL_USER_STOP -DVL_USER_FATAL "
    "-DVL_TIME_CONTEXT -DVL_PRINTF(...)=fprintf(stderr,__VA_ARGS__) -I. -I.. ";
static const char runtime_source[] =
    "#include \"verilated.cpp\"\n#include \"verilated_threads.cpp\"\n";

struct builder {
    struct arena *arena;
    flitloom_error *error;
    struct build_options options;
    struct file sources[MAX_SOURCES];
    uint32_t source_count;
    const char *compiler, *verilator_root;
    const char *cache;
    char *work; /* a folder of this build's own, within the cache */
    uint64_t tools_hash, sources_hash;
};

static uint64_t hash_text(uint64_t hash, const char *text, size_t length)
{
    for (size_t at = 0; at < length; at++)
        hash = hash_pair(hash, (uint8_t)text[at]);
    return hash_pair(hash, length);
}

static uint64_t hash_string(uint64_t hash, const char *text)
{
    return hash_text(hash, text, strlen(text));
}

static const char *join(struct builder *b, const char *folder, const char *name)
{
    return arena_format(b->arena, "%s/%s", folder, name) ?: "";
}

static bool fail_io(struct builder *b, const char *path)
{
    return fail(b->error, FLITLOOM_IO, "%s: %s", path, strerror(errno));
}

static bool ends_with(const char *name, const char *suffix)
{
    size_t length = strlen(name);
    return length > strlen(suffix) && !strcmp(name + length - strlen(suffix), suffix);
}

static int is_verilog(const struct dirent *entry)
{
    const char *name = entry->d_name;
    return *name != '.' && (ends_with(name, ".sv") || ends_with(name, ".v") ||
                            ends_with(name, ".svh") || ends_with(name, ".vh"));
}

static void add_built_in(struct builder *b, const struct file *files)
{
    for (; files->name; files++)
        b->sources[b->source_count++] = *files;
}

static bool add_folder(struct builder *b, const char *folder)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_verilog, alphasort);
    if (count < 0)
        return fail_io(b, folder);
    bool ok = (count > 0 && (uint32_t)count <= MAX_SOURCES - b->source_count) ||
              fail(b->error, FLITLOOM_INVALID,
                   "%s: expected a copy of rtl/, and found %d Verilog files", folder, count);
    for (int at = 0; at < count; at++) {
        struct file *source = &b->sources[b->source_count];
        ok = ok && file_read(source, join(b, folder, entries[at]->d_name), MAX_SOURCE_BYTES,
                             b->arena, b->error);
        if (ok) {
            source->name += strlen(folder) + 1;
            b->source_count++;
        }
        free(entries[at]);
    }
    free(entries);
    return ok;
}

static bool gather_sources(struct builder *b)
{
    add_built_in(b, wrapper_sources);
    if (!b->options.rtl_folder)
        add_built_in(b, rtl_sources);
    else if (!add_folder(b, b->options.rtl_folder))
        return false;
    /* A sum, so that the order of the files does not matter. */
    for (const struct file *source = b->sources; source < b->sources + b->source_count; source++)
        b->sources_hash += hash_text(hash_string(0, source->name), source->text, source->length);
    return true;
}

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static bool open_cache(struct builder *b)
{
    char path[MAX_PATH_BYTES];
    if (variable("FLITLOOM_CACHE"))
        snprintf(path, sizeof path, "%s/", variable("FLITLOOM_CACHE"));
    else if (variable("XDG_CACHE_HOME"))
        snprintf(path, sizeof path, "%s/flitloom/", variable("XDG_CACHE_HOME"));
    else if (variable("HOME"))
        snprintf(path, sizeof path, "%s/.cache/flitloom/", variable("HOME"));
    else
        return fail(b->error, FLITLOOM_INVALID,
                    "set FLITLOOM_CACHE or HOME, to say where builds are kept");
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    char real[MAX_PATH_BYTES];
    char *work = realpath(path, real) ? arena_format(b->arena, "%s/work-XXXXXX", real) : NULL;
    if (!work || !mkdtemp(work))
        return fail(b->error, FLITLOOM_IO, "%s: %s; FLITLOOM_CACHE sets where builds are kept",
                    path, strerror(errno));
    b->work = work;
    b->cache = arena_format(b->arena, "%s", real) ?: "";
    return true;
}

static struct job new_job(struct builder *b, const char *folder, const char *program)
{
    struct job job = {.folder = folder, .log = join(b, folder, "log")};
    job_add(&job, program, NULL);
    return job;
}

static void add_words(struct builder *b, struct job *job, const char *words)
{
    char *rest = arena_format(b->arena, "%s", words);
    for (char *word; rest && (word = strsep(&rest, " ")) && *word;)
        job_add(job, word, NULL);
}

static bool ask_verilator(struct builder *b, const char *question, char **answer)
{
    struct job job = new_job(b, b->work, "verilator");
    struct file log;
    add_words(b, &job, question);
    if (!jobs_run(&job, 1, 1, b->error) ||
        !file_read(&log, job.log, MAX_SOURCE_BYTES, b->arena, b->error))
        return false;
    /* Perl may complain of the locale first. */
    size_t length = log.length - (log.length && log.text[log.length - 1] == '\n');
    const char *line = memrchr(log.text, '\n', length);
    line = line ? line + 1 : log.text;
    *answer = arena_format(b->arena, "%.*s", (int)(log.text + length - line), line);
    return *answer || fail_memory(b->error);
}

static bool identify_tools(struct builder *b)
{
    char *version = NULL;
    if (!ask_verilator(b, "--version ", &version))
        return false;
    if (strtol(version + strcspn(version, " "), NULL, 10) < 5)
        return fail(b->error, FLITLOOM_INVALID, "check needs Verilator 5 or later, not %s",
                    version);
    b->compiler = variable("CXX") ?: "c++";
    b->tools_hash = hash_string(hash_string(hash_string(0, version), b->compiler), compiler_flags);
    return true;
}

static bool write_file(struct builder *b, const char *folder, struct file file)
{
    struct draft draft;
    bool ok = draft_open(&draft, join(b, folder, file.name), b->error) &&
              draft_write(&draft, file.text, file.length, b->error) &&
              draft_commit(&draft, b->error);
    draft_close(&draft);
    return ok;
}

/* One translation unit compiles the headers once. */
static bool write_unit(struct builder *b, const char *folder)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return fail_io(b, folder);
    const char *text = "#include \"node.cpp\"\n";
    for (const struct dirent *entry; text && (entry = readdir(listing));)
        if (ends_with(entry->d_name, ".cpp"))
            text = arena_format(b->arena, "%s#include \"%s\"\n", text, entry->d_name);
    closedir(listing);
    return text ? write_file(b, folder, (struct file){"unit.cpp", text, strlen(text)})
                : fail_memory(b->error);
}

static struct job compiler_job(struct builder *b, const char *folder, const char *words)
{
    struct job job = new_job(b, folder, NULL);
    add_words(b, &job, b->compiler);
    add_words(b, &job, compiler_flags);
    job_add(&job, "-I", join(b, b->verilator_root, "include"), "-I",
            join(b, b->verilator_root, "include/vltstd"), NULL);
    add_words(b, &job, words);
    return job;
}

/* A rename is atomic, so other runs see a whole file or none. */
static bool publish(struct builder *b, const char *folder, const char *name, const char *path)
{
    return rename(join(b, folder, name), path) == 0 || fail_io(b, path);
}

static bool verilate(struct builder *b, const struct node_design *designs, struct job *jobs,
                     uint32_t count)
{
    for (uint32_t at = 0; at < b->source_count; at++)
        if (!write_file(b, b->work, b->sources[at]))
            return false;
    for (uint32_t at = 0; at < count; at++) {
        const char *folder = arena_format(b->arena, "%s/%u", b->work, at) ?: "";
        if (mkdir(folder, 0700))
            return fail_io(b, folder);
        jobs[at] = new_job(b, folder, "verilator");
        add_words(b, &jobs[at], verilator_flags);
        add_words(b, &jobs[at], designs[at].parameters);
    }
    return jobs_run(jobs, count, b->options.jobs, b->error);
}

static bool build_missing(struct builder *b, const struct node_design *designs, uint32_t count)
{
    struct job *jobs = arena_alloc(b->arena, count + 1, sizeof *jobs);
    const char *runtime =
        arena_format(b->arena, "%s/runtime-%016" PRIx64 ".o", b->cache, b->tools_hash);
    char *root = NULL;
    if (b->arena->failed)
        return fail_memory(b->error);
    if (!ask_verilator(b, "--getenv VERILATOR_ROOT ", &root) || !verilate(b, designs, jobs, count))
        return false;
    b->verilator_root = root;

    for (uint32_t at = 0; at < count; at++) {
        if (!write_unit(b, jobs[at].folder))
            return false;
        jobs[at] = compiler_job(b, jobs[at].folder, "-O1 -c unit.cpp ");
    }
    bool needs_runtime = access(runtime, R_OK) != 0;
    jobs[count] = compiler_job(b, b->work, "-O1 -c runtime.cpp ");
    if (!write_file(b, b->work,
                    (struct file){"runtime.cpp", runtime_source, sizeof runtime_source - 1}) ||
        !jobs_run(jobs, count + needs_runtime, b->options.jobs, b->error) ||
        (needs_runtime && !publish(b, b->work, "runtime.o", runtime)))
        return false;

    for (uint32_t at = 0; at < count; at++) {
        jobs[at] = compiler_job(b, jobs[at].folder, "-shared -pthread -o node.so unit.o ");
        job_add(&jobs[at], runtime, NULL);
    }
    bool ok = jobs_run(jobs, count, b->options.jobs, b->error);
    for (uint32_t at = 0; at < count && ok; at++)
        ok = publish(b, jobs[at].folder, "node.so", designs[at].library);
    return ok;
}

static bool find_or_build(struct builder *b, struct node_design *designs, uint32_t count)
{
    struct node_design *missing = arena_alloc(b->arena, count, sizeof *missing);
    uint32_t missing_count = 0;
    for (uint32_t at = 0; at < count && !b->arena->failed; at++) {
        uint64_t hash =
            hash_string(hash_string(hash_pair(b->tools_hash, b->sources_hash), verilator_flags),
                        designs[at].parameters);
        designs[at].library = arena_format(b->arena, "%s/node-%016" PRIx64 ".so", b->cache, hash);
        if (designs[at].library && access(designs[at].library, R_OK))
            missing[missing_count++] = designs[at];
    }
    if (b->arena->failed)
        return fail_memory(b->error);
    if (missing_count && b->options.on_build)
        b->options.on_build(missing_count);
    return !missing_count || build_missing(b, missing, missing_count);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

bool build_designs(struct node_design *designs, uint32_t count, struct build_options options,
                   struct arena *arena, flitloom_error *error)
{
    struct builder b = {.arena = arena, .error = error, .options = options};
    bool ok = gather_sources(&b) && open_cache(&b) && identify_tools(&b) &&
              find_or_build(&b, designs, count);
    if (b.work)
        nftw(b.work, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return ok;
}
