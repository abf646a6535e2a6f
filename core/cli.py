"""The `nextprior` command: start the app, or print an analysis."""

import argparse
import dataclasses
import io
import json
import os
import runpy
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from .analysis import update
from .data.reader import ReadOptions, read_number
from .data.selection import CHOICES
from .errors import AmbiguousInputError, InputError, UnusableRowsError, listed, quoted
from .inference.regression.trajectory import RegressionTrajectory
from .inference.report import TITLES, as_csv, summary, table
from .inference.trajectory import Trajectory, animation_steps
from .state.saved import read_saved
from .text.digits import counted, show, show_chance, show_within
lazy from .scene.standalone import standalone
lazy from .scene.wire import encode
lazy from .views.panels.display import Display
lazy from .views.regression.scene import Framing, regression_scene
lazy from .views.update.scene import update_scene

_READING = [field.name for field in dataclasses.fields(ReadOptions)]
_ROWS = {"doubtful": "keep or drop rows that may be totals", "hidden": "keep or drop a workbook's hidden rows"}
_MOST_NUMERIC_ROWS = 2_000


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}. See nextprior update --help.")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="nextprior update", description="Update a prior with data, and print the posterior.")
    add = parser.add_argument
    add("file", nargs="?", type=Path, help="a table: CSV, TSV, text, xlsx, xls or ods")
    add("--likelihood", help='such as bernoulli or "normal(sd=2)"')
    add("--prior", help='such as "beta(2,2)"')
    add("--open", type=Path, metavar="FILE", help="an analysis saved on the page; other flags override it")
    add("--data", help='typed values, or table(…), summary(…), simulate(…) or example("…")')
    add("--column", default="", help="the observed column")
    add("--counts", default="", help="a column of frequencies, or none")
    add("--success", default="", help="the label that counts as 1")
    add("--failure", default="", help="the label that counts as 0")
    add("--missing", default="", help="codes for a gap, as in --missing=-99; or none")
    add("--case", default="", help="match, if AA and Aa are different labels; or ignore")
    add("--skip", action="store_true", help="leave out unusable rows instead of refusing them")
    add("--step", type=int, help="stop after this many rows; 0 is the prior")
    add("--level", default="0.95", help="mass of the intervals (0.95)")
    add(
        "--ask",
        action="append",
        default=[],
        help='a probability such as "p < 0.5" or "next > 10"; repeatable',
    )
    add("--future", help="next is the total over this many more trials or units of exposure")
    add("--added", default="", help="numbers to append to the data")
    add("--shuffle", default="", help="a seed that reorders the rows")
    for option in _READING:
        add(f"--{option}", default="", help=_ROWS.get(option, f"the file's {option}, if it is not worked out rightly"))
    add("--html", type=Path, metavar="FILE", help="also write the animation as one file that plays offline")
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print one JSON object")
    output.add_argument("--csv", action="store_true", help="print one row for each step")
    return parser


def _readable(result: dict[str, Any], named: str | None, level: float, questions: Sequence[str]) -> str:
    lines = [
        f"Posterior after {counted(result['n'], 'observation')}{f': {named}' if named else ''} ({result['method']})"
    ]
    for name, found in result["parameters"].items():
        width = (found["eti"][1] - found["eti"][0]) / 100 if found["eti"] else 0
        lines += ["", name]
        for what, value in found.items():
            title = f"{show(100 * level, 6)}% {TITLES[what]}" if what in ("eti", "hdi") else TITLES[what]
            pieces = value if what == "hdi" else [value] if what == "eti" else [[value]]
            text = (
                "—"
                if value is None
                else ", ".join(" to ".join(show_within(v, width, 4) for v in piece) for piece in pieces)
            )
            lines.append(f"  {title:<28}{text}")
    lines.append("")
    if result["weights"]:
        lines.append(f"{'weights':<30}{', '.join(show_chance(weight, 4) for weight in result['weights'])}")
    lines.append(f"{'log evidence':<30}{'—' if result['log_evidence'] is None else show(result['log_evidence'], 7)}")
    for question, chance in zip(questions, result["answers"], strict=True):
        lines.append(f"{f'P({question})':<29} {'—' if chance is None else show_chance(chance, 4)}")
    return "\n".join([*lines, *result["notes"]])


def _every_step(final: Trajectory) -> Trajectory:
    rows = int(final.steps[-1])
    batched = rows > _MOST_NUMERIC_ROWS and final.method != "exact"
    return final.at(animation_steps(rows) if batched else range(rows + 1))


def _write_html(trajectory: Trajectory, given: argparse.Namespace) -> None:
    view = Display(level=given.level)
    regression = isinstance(trajectory, RegressionTrajectory) and trajectory
    scene = regression_scene(regression, view, Framing()) if regression else update_scene(trajectory, view)
    try:
        given.html.write_text(standalone(encode(scene), given.likelihood, given.step or 0), encoding="utf-8")
    except OSError as error:
        raise InputError(f"{quoted(given.html, 200)} cannot be written: {error.strerror}.") from None


def _update(arguments: Sequence[str]) -> None:
    parser = _parser()
    given, saved = parser.parse_args(arguments), None
    if given.open:
        saved = read_saved(given.open)
        likelihood, prior, data, options = saved.arguments()
        shown = {name: saved.settings[name] for name in ("level", "future") if name in saved.settings}
        asked = [] if given.ask else saved.settings.get("ask", "").splitlines()
        parser.set_defaults(likelihood=likelihood, prior=prior, ask=list(filter(str.strip, asked)), **shown, **options)
        given = parser.parse_args(arguments)
    given.level, given.future = read_number(given.level), read_number(given.future) if given.future else None
    if not given.likelihood or not given.prior:
        parser.error("give --likelihood and --prior, or --open")
    if given.file and given.data is not None:
        raise InputError("Give either a file or --data, not both.")
    choices = {name: getattr(given, name) for name in (*CHOICES, "skip", "added", "shuffle", *_READING)}
    source = data if saved and not given.file and given.data is None else given.file or given.data or ""
    trajectory = update(given.likelihood, given.prior, source, **choices)
    final = trajectory.at(trajectory.data.rows if given.step is None else given.step)
    if given.csv:
        output = as_csv(table(_every_step(final), given.level, given.ask, given.future)).rstrip("\n")
    elif given.json:
        output = json.dumps(summary(final, given.level, given.ask, given.future), ensure_ascii=False)
    else:
        result, names = summary(final, given.level, given.ask, given.future), final.posterior.describe()
        result["notes"] = result["notes"][len(final.data.notes) :]
        output = _readable(result, names[0] if names else None, given.level, given.ask)
    if given.html:
        _write_html(trajectory, given)
    for note in final.data.notes:
        print(note, file=sys.stderr)
    print(output, flush=True)


def _launch(arguments: Sequence[str]) -> None:
    # Here and not in config.toml, which Docker and Community Cloud read too.
    os.environ.setdefault("STREAMLIT_SERVER_ADDRESS", "127.0.0.1")
    sys.argv = ["streamlit", "run", str(Path(__file__).parents[1] / "app.py"), *arguments]
    runpy.run_module("streamlit", run_name="__main__")


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8")
    try:
        if arguments and arguments[0] == "update":
            _update(arguments[1:])
        elif arguments and arguments[0] in ("-h", "--help"):
            print("nextprior [Streamlit's flags]  start the app\nnextprior update --help        print an analysis")
        elif arguments and not arguments[0].startswith("-"):
            raise InputError(f"There is no command {quoted(arguments[0])}. Use nextprior, or nextprior update.")
        else:
            _launch(arguments)
    except InputError as error:
        advice = ""
        if isinstance(error, AmbiguousInputError):
            joint = "=" if any(choice.startswith("-") for choice in error.choices) else " "
            advice = f" Use --{error.option}{joint}{listed(map(quoted, error.choices), most=4)}."
        elif isinstance(error, UnusableRowsError) and "--skip" not in arguments:
            advice = " Use --skip to leave such rows out."
        print(f"{error}{advice}", file=sys.stderr)
        return 2
    except BrokenPipeError:
        # The reader, such as head, has had enough. Python would complain again on closing the stream.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0
