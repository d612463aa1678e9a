"""The texts that follow from the tables of the page: where Sprague loses, and the README's figures.

They are worked out from the page itself, so they stay true when only one table is measured again.
"""

import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path

from page import NOT_MEASURED, Table, figure, is_loss, lines, number, read_table

HEADLINE_TABLES = "validator", "heaps", "search", "gen", "archives"
JOB_TABLES = *HEADLINE_TABLES, "small", "programs"


def wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(text, 100, subsequent_indent=indent, break_on_hyphens=False) + "\n"


def bullets(items: Iterable[str]) -> str:
    return "".join(wrapped(f"- {item}", "  ") for item in items)


def lost_rows(page: Path) -> Iterator[str]:
    for row in read_table(page, "games"):
        columns = ("× tuned", ""), ("AVX2 × tuned", " with AVX2 alone")
        if lost := [row[column].strip("*") + how for column, how in columns
                    if is_loss(row[column])]:
            yield f"{row['Game']}, {row['Cases']}, against tuned code: {', and '.join(lost)}."
    for row in (row for name in JOB_TABLES for row in read_table(page, name)):
        if is_loss(row["Speed-up"]):
            job = row["Job"][0].upper() + row["Job"][1:]
            yield f"{job}, against {row['Rival']}: {row['Speed-up'].strip('*')}."


def against_wc(page: Path) -> Iterator[str]:
    shares = sorted(
        [(number(row["Sprague"]) / number(row["`wc -l`"]), f"{row['Game']}, {row['Cases']}")
         for row in read_table(page, "games")] +
        [(number(row["`solve`"]) / number(row["`wc -l`"]), row["Cases"])
         for row in read_table(page, "formats") if row["`solve`"] != NOT_MEASURED])
    if slower := [f"{what} ({figure(share)}×)" for share, what in shares if share < 1]:
        yield (f"`wc -l` is faster than `solve` on {len(slower)} of {len(shares)} inputs. "
               f"The widest gaps are: {'; '.join(slower[:5])}.")


def losses(page: Path) -> str:
    items = *lost_rows(page), *against_wc(page)
    return bullets(items) or "No rival is faster in any row below.\n"


def headlines(page: Path) -> Table:
    yield "Job", "Sprague", "Rival", "Speed-up"
    for row in read_table(page, "games"):
        if row["Cases"] == "contest":
            yield (f"solve {row['Game']}, n = 100,000", f"{row['Sprague']} GB/s",
                   "tuned contest code", row["× tuned"])
    for name in HEADLINE_TABLES:
        for row in read_table(page, name)[:1]:
            yield row["Job"], row["Sprague"], row["Rival"], row["Speed-up"]


def readme(page: Path) -> str:
    machine = read_table(page, "machine")[0]
    text = wrapped(f"Sprague runs on two threads with every check on, and each rival on one. "
                   f"The CPU is {machine['CPU']}, with the {machine['Kernel']} kernel.")
    text += "\n" + "".join(lines(headlines(page)))
    notes = [f"Solving 1 GB of weighted trees with n = 200,000 takes {row['MiB']} MiB of memory."
             for row in read_table(page, "memory")[:1]]
    lost = bullets(lost_rows(page))
    notes += ["Apart from `wc -l`, a rival is faster in these rows:"] if lost else []
    return text + ("\n" + wrapped(" ".join(notes)) if notes else "") + (lost and "\n" + lost)
