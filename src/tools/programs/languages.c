#include "programs/languages.h"

#include <stdio.h>
#include <string.h>

#include "io/path.h"
#include "programs/word_list.h"

/* The user's flags follow ours, and so overrule them. */
#define C_FAMILY(standard, flags)                                                                  \
    .version = "--version", .as_plugin = "-shared -fPIC -I{out}", .run = "{out}/program",          \
    .as_traced = "-fsanitize-coverage=trace-pc -include {out}/sprague.h",                          \
    .build = "-O2 -std=" standard " -DONLINE_JUDGE -fmacro-prefix-map={folder}/= $CPPFLAGS " flags \
             " -MD -MF /proc/self/fd/1 -o {out}/program {sources} $LDFLAGS $LDLIBS -lm"

/* The tool on the PATH may be a wrapper that takes far longer to start than Python itself. */
#define PYTHON                                                                                     \
    .run = "{printed} -B {main}",                                                                  \
    .build = "-c 'import sys; sys.tracebacklimit = 0; compile(open(sys.argv[1], \"rb\").read() + " \
             "b\"\\n\", sys.argv[1], \"exec\"); print(sys.executable)' {main}"

enum { PYTHON_3, PYTHON_2 };

static const struct language LANGUAGES[] = {
    [PYTHON_3] = {"Python", ".py .py3", "PYTHON", "python3", PYTHON},
    [PYTHON_2] = {"Python 2", ".py2", "PYTHON2", "python2", PYTHON},
    {"C", ".c", "CC", "cc", C_FAMILY("gnu17", "$CFLAGS")},
    {"C++", ".cpp .cc .cxx .c++ .C", "CXX", "c++", C_FAMILY("gnu++20", "$CXXFLAGS")},
    /* Left to itself, Java sizes its heap by the machine, and fills that with garbage. */
    {"Java", ".java", "JAVAC", "javac", .build = "-encoding UTF-8 -d {out} {sources}",
     .run = "java -Dfile.encoding=UTF-8 -XX:+UseSerialGC -XX:-UsePerfData -Xss512m "
            "-Xms64m -Xmn32m -cp {out} {class}"},
    {"Rust", ".rs", "RUSTC", "rustc", .version = "--version", .run = "{out}/program",
     .build = "--edition 2021 -C opt-level=3 --crate-name program $RUSTFLAGS "
              "--emit=link={out}/program,dep-info=/proc/self/fd/1 --out-dir {out} {main}"},
};

struct script_line source_script_line(const char *path) {
    struct script_line line = {""};
    FILE *file = fopen(path, "re");
    if (file == NULL)
        return line;
    if (fgets(line.text, sizeof line.text, file) == NULL || !path_starts_with(line.text, "#!"))
        line.text[0] = '\0';
    (void)fclose(file);
    return line;
}

const struct language *language_of(const char *path) {
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending != NULL && i < COUNT_OF(LANGUAGES); i++)
        if (is_among(ending, LANGUAGES[i].endings))
            return i == PYTHON_3 && strstr(source_script_line(path).text, "python2") != NULL
                       ? &LANGUAGES[PYTHON_2]
                       : &LANGUAGES[i];
    return NULL;
}
