# Sprague put this around the program. Some judges read a verdict from the exit
# status, and others from the first words on standard error. So what the program
# says there, and what a checker prints, is held back, and as it exits its
# verdict is given both ways.
import io
import os
import re
import sys
import traceback


def share_of(status: int, said: str) -> float:
    """The share of the points that a testlib program means, or -1 if it has failed."""
    percent = re.search(r"^partially correct \(([\d.]+)", said, re.M)
    points = re.search(r"^points ([\d.]+)", said, re.M)
    # A later line may be a quotation of the output, which must not turn a refusal into points.
    if percent and (percent.start() == 0 or status in (0, float(percent.group(1)))):
        return float(percent.group(1)) / 100
    if status == 7:
        number = float(points.group(1)) if points else 0
        return number / 100 if number > 1 else number
    return 1 if status == 0 else 0 if status in (1, 2, 4, 8) else -1


class Held(io.BytesIO):
    """It stands in for a standard stream, which the program may close or write to directly."""

    def close(self) -> None:
        pass

    def fileno(self) -> int:
        return os.open(os.devnull, os.O_WRONLY)


def run(source: str, is_interactor: bool) -> None:
    said = Held()
    held = sys.stderr = io.TextIOWrapper(said, "utf-8", "replace", write_through=True)
    if is_interactor:
        sys.argv[2:3] = [os.devnull]  # no judge reads its output file, and some cannot write it
    else:
        sys.stdout = held
    status = 0
    try:
        exec(source, {"__name__": "__main__", "__file__": sys.argv[0]})
    except SystemExit as end:
        status = end.code if isinstance(end.code, int) else int(end.code is not None)
        print(end.code if isinstance(end.code, str) else "", file=held)
    except Exception:
        status = 1
        print(traceback.format_exc().splitlines()[-1], file=held)
    share = share_of(status & 255, said.getvalue().decode(errors="replace"))
    if 0 < share < 1:
        status, words = 7, "points %f \npartial %.0f/1000000\n" % (share, share * 1e6)
    elif share in (0, 1):
        status, words = (0, "ok ") if share == 1 else (1, "wrong answer ")
    else:
        status, words = 3, "FAIL "
    os.write(2, words.encode() + said.getvalue().split(b"\n")[0] + b"\n")
    try:
        sys.stdout.flush()
    finally:
        os._exit(status)
