/* The languages of source files, and how each is built and run. */
#pragma once

#include <stdbool.h>

/* The commands are words in which these stand for others:
 *   $NAME                an environment variable, split into words
 *   {sources}            all the source files
 *   {main}               the one of them that the program starts in
 *   {folder}             their folder
 *   {out}                the folder of what is built
 *   {class}              the Java class there that has `main`
 *   {printed}            the line that `build` printed */
struct language {
    const char *name;
    const char *endings;
    const char *variable; /* of the environment, which may name another tool */
    const char *tool;     /* the first word of `build` */

    /* The arguments that make the tool print its version, if its file may be a mere wrapper. */
    const char *version;
    /* If it has {out}, what it makes is kept, and it prints the files that it read as a rule for
     * make. Otherwise it only checks the source, and is run each time. */
    const char *build;
    const char *as_plugin; /* more arguments that make it build a game's plug-in, or NULL */
    const char *as_traced; /* likewise, for a program that has a `tracer` */
    const char *run;
};

/* By the ending of its name and, for Python 2, by its first line. NULL if it is none of ours. */
const struct language *language_of(const char *path);

/* The first line of the file if that starts with #!, and otherwise "". */
struct script_line {
    char text[128];
};
struct script_line source_script_line(const char *path);
