"""Explain a run or a bag in a page or a figure, or two side by side, or draw a sweep."""

import argparse
import shutil
from contextlib import ExitStack
from pathlib import Path

from icu_gaze.core.errors import InputError
from icu_gaze.core.system.outputs import refuse_foreign, replacing

OTHER_FORMATS = (".jpg", ".jpeg", ".gif", ".tif", ".tiff", ".eps", ".ps", ".docx", ".mp4")
RECORDED = (".csv", ".json", ".yaml", ".mcap", ".db3", ".zstd")
COPIES = (".people.csv", ".people2.csv")
PAGE_MARK, COPY_MARK = rb".{0,500}<title>Gaze report<", rb"t,id,distance,"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", type=Path, help="a bag, a run's folder, or the table of a sweep")
    parser.add_argument("other", type=Path, nargs="?", help="a second one, to compare")
    parser.add_argument(
        "--out", type=Path, required=True, metavar="FILE", help=".html, .pdf, .svg or .png"
    )


def run(args: argparse.Namespace) -> int:
    from icu_gaze.analysis import figures
    from icu_gaze.analysis.report import page
    from icu_gaze.recording.runs.reader import open_run

    sources = [args.run, *([args.other] if args.other else [])]
    is_figure = args.out.suffix.lower() in figures.FORMATS
    if args.out.suffix.lower() in OTHER_FORMATS:
        raise InputError(f"it cannot write {args.out.suffix}: give .html, .pdf, .svg or .png")
    if args.run.suffix.lower() == ".csv":
        if args.other or not is_figure:
            raise InputError("a sweep's table is drawn by itself, as .pdf, .svg or .png")
        with replacing(args.out, mark=figures.MARK) as draft:
            figures.of_sweep(args.run, draft)
        print(f"Wrote {args.out}")
        return 0
    within = (file for each in sources if each.is_dir() for file in each.iterdir())
    inputs = [*sources, *(file for file in within if file.suffix in RECORDED)]
    copies = [] if is_figure else [args.out.with_suffix(s) for s in COPIES[: len(sources)]]
    for copy in copies:
        refuse_foreign(copy, COPY_MARK)
    with ExitStack() as stack:
        runs = [stack.enter_context(open_run(source)) for source in sources]
        with replacing(args.out, *inputs, mark=figures.MARK if is_figure else PAGE_MARK) as draft:
            if is_figure:
                figures.of_runs(runs, draft)
            else:
                draft.write_text(page(runs), encoding="utf-8")
        for each, copy in zip(runs, copies, strict=False):
            with replacing(copy, each.folder / "people.csv") as draft:
                shutil.copyfile(each.folder / "people.csv", draft)
    print(f"Wrote {', '.join(map(str, [args.out, *copies]))}")
    return 0
