"""How fast Sprague reads and solves each kind of input."""

from inputs import FORMATS, WORKLOADS, game_input, games_of, gigabytes, made, problem_of
from measure import printed, race
from page import NOT_MEASURED, Table, duration, figure, speed_up

SOLVE = "sprague solve -j2"
VALIDATE = "sprague validate -j2"

# What the cases are, the input, and its game.
FORMAT_ROWS = (
    ("weighted trees, n = 200,000", "weighted-x10", "parity"),
    ("trees with 200,000 queries", "queries", "hackenbush"),
    ("ragged rows of 1 to 5 heaps", "ragged", "nim on each h"),
    ("three kinds of query", "choices", "nim on x"),
    ("mixed widths and signs", "signs", "nim on a"),
    ("grids of words, 1,000 by 1,000", "grids", ""),
    ("a verdict for each of 30 million queries", "verdicts-x10", "subtraction(1..3) on each x"),
    ("graphs with cycles, n = 100,000", "cycles", "hackenbush"),
    ("DAGs, n = 100,000", "dags", "tokens on x"),
    ("a million tiny DAGs", "graphs", "tokens on x"),
    ("one long thin DAG, n = 1,000,000", "dag", "tokens on x"),
    ("200,000 heaps", "heaps", "nim on a"),
    ("1 to 10 heaps", "few-heaps", "nim on a"),
    ("one number a case", "single", "subtraction(1..3) on n"),
    ("short words", "words", ""),
    ("tiny parent arrays with heaps", "stairs", "staircase on a"),
    ("1 to 5 ragged rows", "tiny-ragged", "nim on each h"),
    ("1 to 8 queries of three kinds", "tiny-choices", "nim on x"),
    ("matrices up to 5 by 5", "matrices", "nim on a"),
)


def games() -> Table:
    yield ("Cases", "Game", "Sprague", "AVX2", "tuned", "plain", "`wc -l`",
           "× tuned", "AVX2 × tuned", "× plain")
    has_avx512 = "avx512" in printed("sprague --version")
    for workload in WORKLOADS:
        for game in games_of(workload):
            file = made(game_input(game, workload))
            solve = f"{SOLVE} {game} {file}"
            solvers = [solve, f"tuned {game} <{file}", f"plain {game} <{file}"]
            solvers += [f"SPRAGUE_KERNEL=avx2 {solve}"] if has_avx512 else []
            ours, tuned, plain, *avx2, wc = race(*solvers, f"wc -l {file}", agreeing=len(solvers))
            size = gigabytes(file)
            yield (workload, f"`{game}`", figure(size / ours),
                   figure(size / avx2[0]) if avx2 else NOT_MEASURED,
                   *(figure(size / seconds) for seconds in (tuned, plain, wc)),
                   speed_up(ours, tuned), speed_up(avx2[0], tuned) if avx2 else NOT_MEASURED,
                   speed_up(ours, plain))


def formats() -> Table:
    yield "Cases", "Game", "MB", "`solve`", "`validate`", "`wc -l`"
    for what, name, game in FORMAT_ROWS:
        operands = f"{problem_of(name)} {made(name)}"
        solving = [f"{SOLVE} {operands}"] if game else []
        rates = [figure(gigabytes(name) / seconds)
                 for seconds in race(*solving, f"{VALIDATE} {operands}", f"wc -l {name}")]
        size = f"{gigabytes(name) * 1000:.0f}"
        yield (what, f"`{game}`", size, *rates) if game else (
            what, "none", size, NOT_MEASURED, *rates)


def serial_shares() -> Table:
    def share(command: str, problem: str, name: str) -> str:
        return f"{float(printed(f'serial {command} {problem} {made(name)}')):.1%}"

    yield "Cases", "`solve`", "`validate`"
    for workload in (workload for workload in WORKLOADS if workload != "giant"):
        for game in games_of(workload):
            yield (f"{workload}, `{game}`", *(share(command, game, game_input(game, workload))
                                              for command in ("solve", "validate")))
    for what, name, game in FORMAT_ROWS:
        problem = f'"$(cat {problem_of(name)})"'
        if not FORMATS[name][1].endswith("--cases 1"):
            yield (what, share("solve", problem, name) if game else NOT_MEASURED,
                   share("validate", problem, name))


def growth() -> Table:
    yield "From the smaller input to the larger", "Bytes", "Time of `solve`", "Time of `validate`"
    for what, problem, small, large in (
        ("weighted trees, 100 MB to 1 GB", problem_of("weighted"), "weighted", "weighted-x10"),
        ("tiny DAGs, 1 to 10 million of them", problem_of("graphs"), "graphs", "graphs-x10"),
        ("one case, 3 to 30 million verdicts", problem_of("verdicts"), "verdicts", "verdicts-x10"),
        ("one long DAG, n from 1 to 10 million", problem_of("dag"), "dag", "dag-x10"),
        ("one `parity` tree, n from 2 to 20 million", "parity", "parity-large", "parity-giant"),
    ):
        files = made(small), made(large)
        pairs = [race(*(f"{command} {problem} {file}" for file in files))
                 for command in (SOLVE, VALIDATE)]
        yield (what, f"{gigabytes(large) / gigabytes(small):.1f}×",
               *(f"{longer / shorter:.1f}×" for shorter, longer in pairs))


def bad_rows() -> Table:
    yield "Game", "Solving the good case", "Naming the bad row", "Ratio"
    for game in "parity", "polygon":
        good, bad = race(f"{SOLVE} {game} {made(f'{game}-giant')}",
                         f"{{ {SOLVE} {game} {made(f'{game}-bad')} 2>&1 || :; }} | grep 'case 1:'")
        yield f"`{game}`", duration(good), duration(bad), f"{bad / good:.1f}×"


def variants() -> Table:
    yield "Change", "Speed"
    file = made("parity-contest")
    usual = f"{SOLVE} parity {file}"
    for what, command in (
        ("one thread", f"sprague solve -j1 parity {file}"),
        ("`--assume-valid`", f"{usual} --assume-valid"),
        ("the same format from a problem file", f'{SOLVE} "$PROBLEMS"/trees.spg {file}'),
        ("CRLF line ends", f"{SOLVE} parity {made('crlf')}"),
        ("a pipe from `cat`", f"cat {file} | {SOLVE} parity"),
        ("no vector instructions", f"SPRAGUE_KERNEL=scalar {usual}"),
    ):
        changed, unchanged = race(command, usual, agreeing=2)
        yield what, f"{figure(unchanged / changed)}×"
    rooted = made("airports-contest")
    for what, *commands in (
        ("`validate` in place of `solve`", f"{VALIDATE} parity {file}", usual),
        ("the plug-in `leaves.c` in place of `parity`, both on rooted trees",
         f"{SOLVE} ../leaves.so {rooted}", f"{SOLVE} parity --rooted {rooted}"),
    ):
        changed, unchanged = race(*commands)
        yield what, f"{figure(unchanged / changed)}×"


def scanners() -> Table:
    rows = [(what, printed(f"kernels {scanner} {made(name)}").split()) for what, scanner, name in (
        ("32-bit numbers: tiny trees", "narrow", "parity-tiny"),
        ("32-bit numbers: contest trees", "narrow", "parity-contest"),
        ("32-bit numbers: heaps up to 10⁹", "narrow", "heaps"),
        ("64-bit numbers: weighted trees", "wide", "weighted"),
        ("64-bit numbers: mixed widths and signs", "wide", "signs"),
        ("words: grids", "words", "grids"),
        ("words: three kinds of query", "words", "choices"),
        ("white space, for `validate`: weighted trees", "blanks", "weighted"),
    )]
    yield "Scanner and text", *rows[0][1][0::2]
    for what, names_and_rates in rows:
        yield what, *names_and_rates[1::2]
