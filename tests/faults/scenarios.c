#include "faults/scenarios.h"

#include <assert.h>

#include "base/compiler.h"

#define GEN "sprague gen hackenbush "
#define SMALL GEN "--cases 3 -n 6 -o ../small.in\n"
/* Several chunks, with cases that reach from one into the next. */
#define LARGE GEN "--cases 6 -n 10000 -o ../large.in\n"
#define SET "mkdir ../set; for i in 1 2; do " GEN "--seed $i -o ../set/$i.in; done\n"
#define OLD(path) "echo old >" path "; chmod 640 " path "\n"
#define TWICE(text) text text
#define LONG_WORD TWICE(TWICE(TWICE(TWICE("Alice..."))))
#define SOLVER "--solver 'read t; while [ $((t -= 1)) -ge 0 ]; do echo Alice; done' "

/* The Makefile builds the examples' plug-ins, so that no fault is injected into a compiler. */
#define EXAMPLE(name)                                                                              \
    "cp \"$ROOT\"/docs/examples/" name ".* ..\n"                                                   \
    "sed -i '/^game:/s|" name "[.]c|./" name ".so|' ../" name ".*\n"                               \
    "cp '" SPRAGUE_BUILD "/examples/" name ".so' ..\n"
#define PROBLEM(text) "cat >../p.spg <<'END'\n" text "END\n"
#define INPUT(text) "printf '" text "' >../p.in\n"
/* Words, a group with choices, a DAG, and a verdict for each query. */
#define QUERIES                                                                                    \
    PROBLEM("cases: T\n"                                                                           \
            "input: n m q $name; dag(n, m, w); a[n]; { 1 s | 2 $note }*q\n"                        \
            "limits: 1 <= T <= 2; 2 <= n <= 5; 1 <= m, q <= 4; 1 <= s <= n; -9 <= w, a <= 9\n"     \
            "  1 <= len(name) <= 3; len(note) = 2; name in \"a-z\"; note in \".#\"\n"              \
            "  distinct(a); simple; sum(n) <= 8\n"                                                 \
            "game: tokens on each s\n")                                                            \
    INPUT("1\\n3 2 3 abc\\n1 2 -5\\n2 3 7\\n3 1 2\\n1 1\\n2 .#\\n1 2\\n")
#define STONES                                                                                     \
    PROBLEM("cases: T\ninput: n; parents(n); a[n]\n"                                               \
            "limits: 1 <= T <= 2; 2 <= n <= 4; 0 <= a <= 3; sum(n) <= 6\n"                         \
            "subtasks: 40 n <= 2; a <= 1\n  60\n"                                                  \
            "game: staircase on a\ntime: 1 s\n")                                                   \
    INPUT("2\\n3\\n1 1\\n3 2 2\\n2\\n1\\n0 3\\n")
#define ARRAY PROBLEM("input: n; a[n]\nlimits: 1 <= n <= 3; 0 <= a <= 3\n")

const struct scenario SCENARIOS[] = {
    {"solve a mapped file", LARGE OLD("out"),
     .command = "sprague solve hackenbush -j 3 ../large.in -o out", .threaded = true},
    {"solve without O_TMPFILE", SMALL OLD("out.zst"),
     .command = "sprague solve hackenbush ../small.in -o out.zst", .no_tmpfile = true},
    {"solve zstd, gzip and UTF-16",
     LARGE SMALL "cd ..; split -b 200000 --filter 'zstd -1' large.in >a; gzip <small.in >b; iconv "
                 "-t UTF-16 small.in >c",
     .command = "sprague solve hackenbush -j 2 --format jsonl ../a ../b ../c", .streams = true,
     .threaded = true},
    {"solve bad input", "printf '2 3 0 1 2 5 0 1 2 0 2 3 0 2 3' >../bad.in",
     .command = "sprague solve polygon --layout counted ../bad.in", .status = 1, .streams = true},
    {"solve with a solver", SMALL,
     .command = "sprague solve hackenbush -j 2 " SOLVER "--cases-per-run 2 ../small.in",
     .streams = true, .threaded = true},
    {"answer beside the tests", SET "mv ../set .; gzip set/2.in\n" OLD("set/1.ans"),
     .command = "sprague answer hackenbush -j 2 --force set", .piecemeal = true, .threaded = true},
    {"answer from tar to zip", SET "tar -C ../set -czf ../set.tgz 1.in 2.in\n" OLD("out.zip"),
     .command = "sprague answer hackenbush -j 1 ../set.tgz --force --with-inputs -o out.zip"},
    {"answer from zip to a folder", SET "zip -qj ../set.zip ../set/*; mkdir out\n" OLD("out/1.ans"),
     .command = "sprague answer hackenbush -j 1 ../set.zip --force -o out", .piecemeal = true},
    {"answer with long answers", GEN "--cases 9000 -n 2 -o 1.in",
     .command = "sprague answer hackenbush -j 1 1.in --win " LONG_WORD, .bulky = true,
     .piecemeal = true},
    {"answer --check", SET OLD("../set/1.ans"),
     .command = "sprague answer hackenbush -j 1 --check ../set --json -", .status = 1},
    {"judge", SMALL "sprague solve hackenbush ../small.in | gzip >../out",
     .command = "sprague judge hackenbush ../small.in ../out"},
    {"judge as testlib", SMALL "sprague solve hackenbush ../small.in >../ans",
     .command = "sprague judge hackenbush --as testlib ../small.in ../ans ../ans"},
    {"validate", LARGE, .command = "sprague validate hackenbush -j 2 ../large.in",
     .threaded = true},
    {"gen", OLD("out"), .command = "sprague gen polygon -j 2 --cases 4 -n 20000 -o out",
     .bulky = true, .threaded = true},
    {"gen a suite", "",
     .command = "sprague gen polygon -q -j 1 --suite --effort 0.01 -n 3..4 --cases 2 -o new/tests",
     .near_callers = true},
    {"split into pieces", SMALL,
     .command = "sprague split hackenbush ../small.in --cases 1 -o new/pieces"},
    {"split off a case", SMALL OLD("out"),
     .command = "sprague split hackenbush ../small.in --only 2 -o out"},
    {"stats", SMALL, .command = "sprague stats hackenbush -j 1 ../small.in --json -"},
    {"explain", SMALL OLD("out.dot"),
     .command = "sprague explain hackenbush ../small.in -o out.dot"},
    {"bench", SMALL OLD("out.md"),
     .command = "sprague bench hackenbush -j 1 ../small.in --runs 1 --markdown out.md",
     .timed = true},
    {"bench a solver", GEN "--cases 2 --winner first -o ../won.in",
     .command = "sprague bench hackenbush -j 1 ../won.in --runs 1 " SOLVER, .timed = true},
    {"stress", OLD("out"),
     .command = "sprague stress atcoder-agc017d -j 1 --solver 'echo Bob' -o out", .status = 1,
     .piecemeal = true},
    {"a plug-in", GEN "--rooted -o ../small.in\n" EXAMPLE("leaves"),
     .command = "sprague solve ../leaves.so ../small.in", .streams = true},
    {"solve queries on a DAG", QUERIES, .command = "sprague solve -j 1 ../p.spg ../p.in",
     .streams = true},
    {"validate queries on a DAG", QUERIES, .command = "sprague validate -j 1 ../p.spg ../p.in"},
    {"validate a cycle", QUERIES INPUT("1\\n2 2 1 a\\n1 2 0\\n2 1 0\\n1 2\\n1 1\\n"),
     .command = "sprague validate -j 1 ../p.spg ../p.in", .status = 1},
    {"validate words that reach across chunks",
     PROBLEM(
         "input: n; { $row x }*n\nlimits: row in \"a-z\"; x >= 0\n") "{ echo 4000; seq -f '%0200g' "
                                                                     "4000 | tr 0-9 a-j | sed "
                                                                     "'s/$/ 7/'; } >../p.in",
     .command = "sprague validate -j 2 ../p.spg ../p.in", .threaded = true},
    {"solve an octal game", INPUT("2\\n2\\n5 900\\n1\\n70000\\n"),
     .command = "sprague solve 'octal(0.77)' -j 1 --format jsonl ../p.in", .streams = true},
    {"solve moves that come from the input", INPUT("10 3\\n1 3 4\\n"),
     .command = "sprague solve 'subtraction(p) on each 1..n' --input 'n k; p[k]' -j 1 ../p.in",
     .streams = true},
    {"solve Hackenbush on a graph", INPUT("4 4\\n1 2\\n2 3\\n3 1\\n3 4\\n"),
     .command = "sprague solve hackenbush --input 'n m; graph(n, m)' --format jsonl -j 1 ../p.in",
     .streams = true},
    {"solve tokens with draws", INPUT("3 3 1\\n1 2\\n2 1\\n1 3\\n"),
     .command = "sprague solve 'tokens on s' --input 'n m s; digraph(n, m)' -j 1 ../p.in",
     .streams = true},
    {"a plug-in that reads fields", EXAMPLE("christmas") INPUT("3 1\\n1 2\\n2 3\\n1 0 3\\n"),
     .command = "sprague solve -j 1 ../christmas.spg ../p.in", .streams = true},
    {"a plug-in by its moves", EXAMPLE("divisors") INPUT("3\\n12 7 360\\n"),
     .command = "sprague solve -j 1 --format jsonl ../divisors.spg ../p.in", .streams = true},
    {"explore trees", EXAMPLE("coins"),
     .command = "sprague explore ../coins.spg -j 2 -n 5 --json -"},
    {"explore heaps", OLD("out.svg"),
     .command = "sprague explore 'octal(0.77)' -j 1 -n 20 -o out.svg"},
    {"gen from a problem file", QUERIES OLD("out"),
     .command = "sprague gen ../p.spg -j 1 --cases 2 -o out"},
    {"gen a winner", STONES, .command = "sprague gen ../p.spg -j 1 --cases 2 --winner second",
     .streams = true},
    {"gen every case", "", .command = "sprague gen tree -j 1 --all -n 4", .streams = true,
     .opens_nothing = true},
    {"gen a suite with subtasks", STONES,
     .command = "sprague gen ../p.spg -q -j 1 --suite --effort 0.01 --for kattis -o tests.zip",
     .near_callers = true},
    {"stats of a problem file", STONES, .command = "sprague stats ../p.spg -j 1 ../p.in"},
    {"explain a lost position", INPUT("1\\n3\\n1 2 3\\n"),
     .command = "sprague explain nim ../p.in"},
    {"explain queries on a DAG", QUERIES OLD("out.dot"),
     .command = "sprague explain ../p.spg ../p.in -o out.dot"},
    {"stress against a reference", ARRAY OLD("out"),
     .command = "sprague stress ../p.spg -j 1 --timeout 999 --time 999 --solver 'echo 1' "
                "--reference 'echo 2' -o out",
     .status = 1, .piecemeal = true},
    {"answer with a solver that uses files", ARRAY "echo 1 2 >1.in; echo 'cat task.in' >solver",
     .command = "sprague answer ../p.spg -j 1 1.in --file-io task --solver '. ./solver >task.out'",
     .piecemeal = true},
    {"answer from zip to zip", SET "zip -qj ../set.zip ../set/*\n" OLD("out.zip"),
     .command = "sprague answer hackenbush -j 2 ../set.zip --force --with-inputs -o out.zip",
     .threaded = true},
    {"answer for a judge",
     STONES "mkdir -p ../set/subtask{1,2}; printf '1\\n2\\n1\\n0 1\\n' >../set/subtask1/1.in\n"
            "cp ../p.in ../set/subtask2/2.in\n",
     .command = "sprague answer ../p.spg -j 1 ../set --for hydro -o upload.zip"},
    {"emit a validator", QUERIES, .command = "sprague validate ../p.spg --emit out.cpp"},
    {"the library, to a file", LARGE OLD("out.zst"),
     .command = "fault-embedder 3 ../large.in out.zst", .bulky = true, .library = true,
     .threaded = true},
    {"the library, to a callback", LARGE "gzip -1 ../large.in",
     .command = "fault-embedder 2 ../large.in.gz", .bulky = true, .library = true, .streams = true,
     .threaded = true},
};

const size_t SCENARIO_COUNT = COUNT_OF(SCENARIOS);
static_assert(COUNT_OF(SCENARIOS) <= MOST_SCENARIOS, "MOST_SCENARIOS is too small");
