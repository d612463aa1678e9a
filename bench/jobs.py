"""Whole jobs, each against the program that a setter would use instead.

The first row of each table also stands in the README.
"""

import json
import os
import re
import shlex
import shutil

from inputs import made, problem_of
from measure import SMOKE, TOOLS, printed, race, scaled, shell
from page import Row, Table, duration, speed_up
from rates import SOLVE, VALIDATE

HEADING = "Job", "Sprague", "Rival", "Its time", "Speed-up"
CLEAR = "rm -rf out out.*"


def row(what: str, ours: float, rival: str, theirs: float) -> Row:
    return what, duration(ours), rival, duration(theirs), speed_up(ours, theirs)


def job(what: str, ours: str, rival: str, theirs: str, agree: bool = False) -> Row:
    times = race(ours, theirs, agreeing=2 if agree else 0, before=CLEAR)
    return row(what, times[0], rival, times[1])


def validator() -> Table:
    yield HEADING
    if not (folder := os.environ.get("TESTLIB")):
        return
    for what, name in (
        ("weighted trees", "weighted"),
        ("permutations with `p_i != i`", "derangements"),
        ("symmetric matrices", "symmetric"),
    ):
        shell(f"${{CXX:-c++}} -O2 -I{shlex.quote(os.path.abspath(folder))} -DPROBLEM={name} "
              '"$PROBLEMS"/../validators.cpp -o ../testlib-validator')
        yield job(f"validate 100 MB of {what}", f"{VALIDATE} {problem_of(name)} {made(name)}",
                  "a testlib validator", f"testlib-validator <{name}")


def heaps() -> Table:
    yield HEADING
    for what, name, game, plain in (
        ("Nim, 200 MB of cases with 200,000 heaps", "heaps", problem_of("heaps"), "nim"),
        ("Nim, 200 MB of cases with 1 to 10 heaps", "few-heaps", problem_of("heaps"), "nim"),
        ("Kayles, 200 MB of cases with 200,000 heaps", "heaps", "'octal(0.77)'", "kayles"),
    ):
        yield job(what, f"{SOLVE} {game} {made(name)}", "plain contest code",
                  f"plain {plain} <{name}", agree=True)


def search() -> Table:
    yield HEADING
    what, count = "a million values of the octal game 0.6", scaled(1_000_000)
    largest = f"sprague explore -j2 'octal(0.6)' -n {count - 1} | awk '/^Largest/ {{print $2 + 0}}'"
    ogs = [os.environ["OGS"]] if os.environ.get("OGS") else []
    ours, *others = race(largest, f"plain_table officers {count}", *ogs, agreeing=2)
    for rival, theirs in zip(("a plain C table", "`ogs`"), others):
        yield row(what, ours, rival, theirs)
    yield job("Grundy's game, 100,000 heaps up to a million",
              f"{SOLVE} grundy {made('grundy')} --win '{{grundy}}' --lose 0",
              "a plain C table", f"plain_table grundy {count + 1} <grundy", agree=True)
    n = 10 if SMOKE else 16
    yield job("`explore parity -n 16`: 32,508 trees",
              f"sprague explore -j2 parity -n {n} | awk '$1 + 0 {{print $1, $2, $3}}'",
              "a search with `std::map`", f"plain_search {n}", agree=True)
    for what, game, fields, case in (
        ("`spg_value` with gains: 2,000 numbers taken from the ends", "ends", "n; a[n]",
         f"gen $PROBLEMS/../../docs/examples/ends.spg -n {scaled(2000)}"),
        ("`spg_value` with only winners: Domineering on 4 by 6", "domineering", "n m",
         f"gen any --input 'n m' --limits 'n = 4; m = {2 if SMOKE else 6}'"),
    ):
        shell(f"sprague {case} >{game}")
        options = f"--input '{fields}' {game}"
        yield job(what, f"{SOLVE} $PROBLEMS/../../docs/examples/{game}.c {options}",
                  "memoised C++", f"{SOLVE} {TOOLS}/plain_{game}.so {options}", agree=True)


def generators() -> Table:
    yield HEADING
    cases = max(1, scaled(200))
    gen, rival = f"sprague gen -j2 -n 100000 --cases {cases}", "a C generator"
    for what, options, kind in (
        ("generate 200 weighted trees, n = 100,000",
         "any --layout counted --input 'n; tree(n, w)' --limits '1 <= w <= 1e9' "
         "--shape random --pattern uniform", "weighted"),
        ("generate 200 plain trees, n = 100,000", "parity --shape random", ""),
        ("generate 200 cases of 100,000 heaps, half of them lost",
         f"{problem_of('heaps')} --pattern uniform --winner mixed", "heaps"),
    ):
        yield job(what, f"{gen} {options}", rival, f"plain_gen 100000 {cases} {kind}")
    trees = f"{gen} parity --shape random"
    yield job("generate the plain trees into a `.zst`", f"{trees} -o out.zst",
              "`gen` piped to `zstd -1`", f"{trees} | zstd -q -1 -o out.zst")


def archives() -> Table:
    yield HEADING
    answer = "sprague answer -j2 parity"
    folder, zipped, gzip, zstd = map(made, ("tests", "tests.zip", "all.gz", "all.zst"))
    *uploads, zipping = race(*(f"{answer} {tests} --with-inputs -o out.zip"
                               for tests in (folder, zipped)),
                             f"zip -qr -1 out.zip {folder}", before=CLEAR)
    yield row("answer a folder of 200 MB, and zip it for upload", uploads[0], "`zip -1`", zipping)
    yield row("answer a zip of those tests, and zip it for upload", uploads[1], "`zip -1`", zipping)
    ours, *others = race(f"{answer} {zipped} -o out", f"unzip -p {zipped}", f"igzip -dc {gzip}",
                         before=CLEAR)
    for rival, theirs in zip(("`unzip -p`", "`igzip -d`"), others):
        yield row("answer the tests of a zip", ours, rival, theirs)
    yield job("solve one gzip file", f"{SOLVE} parity {gzip}", "`igzip -d`", f"igzip -dc {gzip}")
    yield job("solve one zstd file", f"{SOLVE} parity {zstd}", "`zstd -d`", f"zstd -dc {zstd}")


def small_runs() -> Table:
    yield HEADING
    tests, deep, short = map(made, ("tiny-tests", "deep", "ten-lines"))
    yield job("answer 2,000 tiny tests", f"sprague answer -j2 parity {tests} -o out",
              "a shell loop over tuned",
              f"mkdir out; for t in {tests}/*.in; do tuned parity <$t >out/${{t##*/}}; done")
    solver = "contestant parity counted climb"
    yield job("run 600 cases through a slow `--solver`",
              f"{SOLVE} parity {deep} --cases-per-run 30 --solver '{solver}'",
              "that solver alone", f"{solver} <{deep}", agree=True)
    repeat = "for i in {1..100}; do %s; done"
    yield job("solve a ten-line input 100 times", repeat % f"{SOLVE} parity {short}",
              "tuned contest code", repeat % f"tuned parity <{short}", agree=True)


def stress_row(language: str, reference: str, runs: int) -> Row:
    """Both times are scaled to 1,000 inputs. `stress` includes loading its programs."""
    seconds = 1 if SMOKE else 3
    report = printed(f"sprague stress -j2 $PROBLEMS/add.spg --solver add --reference '{reference}' "
                     f"--time {seconds} 2>&1")
    inputs = int(re.findall(r"(\d+) inputs?", report.replace(",", ""))[0])
    [loop] = race(f"for i in $(seq {runs}); do add <sums/1.in; {reference} <sums/1.in; done")
    return row(f"`stress` 1,000 inputs against a {language} reference", seconds / inputs * 1000,
               "a shell loop over both", loop / runs * 1000)


def programs() -> Table:
    yield HEADING
    tests = f"-j2 $PROBLEMS/add.spg {made('sums')} --solver add"
    loop = "a shell loop", "for t in sums/*.in; do add <$t; done"
    yield job("answer 1,000 tiny tests with a C++ solver", f"sprague answer {tests} -o out", *loop)
    yield job("`bench` a C++ solver on 1,000 tiny tests, one at a time", f"sprague bench {tests}",
              *loop)
    yield stress_row("C++", "add", scaled(400))
    shell("echo 'print(sum(map(int, input().split())))' >add.py")
    yield stress_row("Python", "python3 add.py", 1 if SMOKE else 20)


def timing() -> Table:
    """The median time of a run, by each tool."""
    yield "Program", "`bench`", "hyperfine"
    commands = {"a start of C++": "add", "a loop in awk": "awk 'BEGIN { while (i++ < 4e6); }'"}
    for what, command in commands.items() if shutil.which("hyperfine") else ():
        runs = 2 if SMOKE else 300 if command == "add" else 20
        solver = shlex.quote(command)
        ours = printed(f"sprague bench $PROBLEMS/add.spg {made('sums')}/1.in --solver {solver} "
                       f"--runs {runs} --json report >/dev/null; cat report")
        theirs = printed(f"hyperfine -N -w 2 -r {runs} --export-json report {solver} >/dev/null; "
                         "cat report")
        yield what, *(f"{json.loads(report)['results'][0]['median'] * 1000:.2f} ms"
                      for report in (ours, theirs))
