"""The files that the benchmarks read. Each is made once, and again if its recipe changes."""

import re
from pathlib import Path

from measure import DATA, ROOT, scaled, shell

SIZE = f"--size {scaled(200_000_000)}"
GIANT = scaled(20_000_000)

# The options of `sprague gen` for the games on trees and polygons.
WORKLOADS = {
    "tiny": f"-n 3..20 {SIZE}",
    "contest": f"--shape random -n 100000 {SIZE}",
    "path": f"--shape path -n 100000 {SIZE}",
    "star": f"--shape star -n 100000 {SIZE}",
    "giant": f"--shape random -n {GIANT} --cases 1",
}

# Inputs of the files in problems/: the problem, and the options of `sprague gen`.
FORMATS = {
    "weighted": ("weighted", f"--shape random -n 200000 --size {scaled(100_000_000)}"),
    "weighted-x10": ("weighted", f"--shape random -n 200000 --size {scaled(1_000_000_000)}"),
    "derangements": ("derangements", f"-n 200000 --size {scaled(100_000_000)}"),
    "symmetric": ("symmetric", f"-n {scaled(800) + 200} --size {scaled(100_000_000)}"),
    "queries": ("queries", f"--shape random -n 200000 {SIZE}"),
    "ragged": ("ragged", f"-n 100000 {SIZE}"),
    "choices": ("choices", f"-n 200000 {SIZE}"),
    "signs": ("signs", f"-n 200000 {SIZE} --pattern powers"),
    "grids": ("grids", f"-n 1000 {SIZE}"),
    "verdicts": ("verdicts", f"-n {scaled(3_000_000)} --cases 1"),
    "verdicts-x10": ("verdicts", f"-n {scaled(30_000_000)} --cases 1"),
    "cycles": ("cycles", f"--shape random -n 100000 {SIZE}"),
    "dags": ("dag", f"--shape random -n 100000 {SIZE}"),
    "graphs": ("dag", f"--shape random -n 2..10 --cases {scaled(1_000_000)}"),
    "graphs-x10": ("dag", f"--shape random -n 2..10 --cases {scaled(10_000_000)}"),
    "dag": ("dag", f"--shape long -n {scaled(1_000_000)} --cases 1"),
    "dag-x10": ("dag", f"--shape long -n {scaled(10_000_000)} --cases 1"),
    "heaps": ("heaps", f"-n 200000 --winner mixed {SIZE}"),
    "few-heaps": ("heaps", f"-n 1..10 --max-value 1000 {SIZE}"),
    "single": ("single", SIZE),
    "words": ("words", SIZE),
    "stairs": ("stairs", SIZE),
    "tiny-ragged": ("ragged", f"-n 1..5 --size {scaled(50_000_000)}"),
    "tiny-choices": ("choices", f"-n 1..8 --size {scaled(50_000_000)}"),
    "matrices": ("matrices", f"--size {scaled(50_000_000)}"),
    "grundy": ("heaps", f"-n {scaled(100_000)} --max-value {scaled(1_000_000)} --cases 1"),
}


def games_of(workload: str) -> list[str]:
    trees = ["parity", "airports", "hackenbush"]
    return trees if workload in ("path", "star") else [*trees, "polygon"]


def game_input(game: str, workload: str) -> str:
    return f"{'parity' if game == 'hackenbush' else game}-{workload}"


def problem_of(name: str) -> str:
    return f'"$PROBLEMS"/{FORMATS[name][0]}.spg'


def format_recipe(name: str) -> str:
    options = FORMATS[name][1]
    pattern = "" if "--pattern" in options else "--pattern uniform"
    return f"sprague gen {problem_of(name)} {options} {pattern} >$OUT"


# A recipe makes $OUT. It may read another input, whose name it writes as @name.
RECIPES = {
    **{game_input(game, workload): f"sprague gen {game} --layout counted {options} >$OUT"
       for workload, options in WORKLOADS.items()
       for game in games_of(workload) if game != "hackenbush"},
    **{name: format_recipe(name) for name in FORMATS},
    **{f"{game}-bad": f"{{ head -n -1 @{game}-giant; sed -n '4{{p;q}}' @{game}-giant; }} >$OUT"
       for game in ("parity", "polygon")},
    "parity-large": f"sprague gen parity --shape random -n {GIANT // 10} --cases 1 >$OUT",
    "ten-lines": "sprague gen parity -n 9 --cases 1 >$OUT",
    "deep": f"sprague gen parity --shape path -n 2000 --cases {scaled(600)} >$OUT",
    "crlf": r"sed 's/$/\r/' @parity-contest >$OUT",
    "all.gz": "igzip -c @parity-contest >$OUT",
    "all.zst": "zstd -qc @parity-contest >$OUT",
    "tests": "sprague split parity @parity-contest --cases 5 -o $OUT",
    "tests.zip": "zip -qr -1 $OUT @tests",
    "tiny-tests": f"sprague gen parity -n 3..20 --cases {scaled(2000)} | "
                  "sprague split parity - --cases 1 -o $OUT",
    "sums": f"mkdir $OUT; for i in $(seq {scaled(1000)}); do "
            "echo $i 7 >$OUT/$i.in; echo $((i + 7)) >$OUT/$i.ans; done",
}


def made(name: str) -> str:
    """Brings the input up to date and into the page cache, and returns its name."""
    command = RECIPES[name].replace("@", "")
    sources = [DATA / f"{made(other)}.recipe" for other in re.findall(r"@([\w-]+)", RECIPES[name])]
    sources += [ROOT / f"bench/problems/{FORMATS[name][0]}.spg"] if name in FORMATS else []
    recipe = "\n".join([command, *map(Path.read_text, sources)])
    stamp = DATA / f"{name}.recipe"
    if not stamp.exists() or stamp.read_text() != recipe:
        # Syncing keeps the writing of this file out of the times that follow.
        shell(f"OUT={name}; rm -rf $OUT $OUT.recipe; {command}; sync -f $OUT")
        stamp.write_text(recipe)
    shell(f"find {name} -type f -exec cat {{}} + >/dev/null")
    return name


def gigabytes(name: str) -> float:
    return (DATA / name).stat().st_size / 1e9
