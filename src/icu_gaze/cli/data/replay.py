"""Run a bag's inputs or a video through the stages, without DDS and faster than real time."""

import argparse
import logging
import shutil
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, cast

from icu_gaze.cli.arguments import add_remap, remaps
from icu_gaze.config import param_files
from icu_gaze.config.catalog import STAGES, default_params
from icu_gaze.config.params import declarations, updated
from icu_gaze.core.errors import InputError
from icu_gaze.core.system.outputs import replacing
from icu_gaze.core.task import NO_OBJECTS

if TYPE_CHECKING:
    from icu_gaze.recording.bags.context import Context
    from icu_gaze.recording.bags.reader import Bag
    from icu_gaze.recording.replay.steps import Step
    from icu_gaze.session.pipeline import Pipeline

VIDEOS = (".avi", ".gif", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".mts", ".webm", ".wmv")
REFERENCE_FILES = ("focus.csv", "commands.csv")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bag", type=Path, help="or a video")
    parser.add_argument("--out", type=Path, metavar="DIR", help="for the CSV files")
    parser.add_argument("--params", metavar="FILE", help="applied over the recorded parameters")
    parser.add_argument("--seed", type=int, metavar="N", help="start afresh, with this seed")
    parser.add_argument("--head", metavar="PROFILE", help="in place of the recorded head")
    parser.add_argument("--images", action="store_true", help="perceive anew, though it has people")
    parser.add_argument(
        "--extra-cameras", nargs="*", metavar="NAMESPACE", help="default: the recorded run's"
    )
    parser.add_argument("--check", type=Path, metavar="REFERENCE", help="fail if this run differs")
    parser.add_argument("--update", action="store_true", help="with --check, write the reference")
    add_remap(parser, "RECORDED:=OURS", "rename a topic of the bag")


def run(args: argparse.Namespace) -> int:
    from icu_gaze.analysis.comparison import first_difference

    if not (args.out or args.check) or (args.update and not args.check):
        raise InputError("give --out DIR, or --check REFERENCE with or without --update")
    if args.check and not (args.update or args.check.is_dir()):
        raise InputError(f"{args.check}: no such reference; --update writes one")
    if args.check and args.out and args.out.resolve() == args.check.resolve():
        raise InputError("--out would overwrite the reference; --update does that on purpose")
    with TemporaryDirectory() as scratch:
        out = args.out or Path(scratch)
        gaze = (_watch if _is_video(args.bag) else _replay)(args, out)
        if args.out:
            print(f"Wrote {out}. Gaze: {gaze}")
        if args.update:
            _keep(out, args.check)
        elif args.check and (difference := first_difference(out, args.check)):
            raise InputError(f"differs from {args.check} {difference}")
        elif args.check:
            print(f"The same as {args.check}.")
    return 0


def _keep(run: Path, reference: Path) -> None:
    with ExitStack() as stack:
        for name in REFERENCE_FILES:
            shutil.copyfile(run / name, stack.enter_context(replacing(reference / name)))
    print(f"Updated {reference}.")


def _is_video(path: Path) -> bool:
    return path.is_file() and path.suffix.lower() in VIDEOS


def _watch(args: argparse.Namespace, out: Path) -> str:
    from icu_gaze.cli.runs import Origin, write_with_progress
    from icu_gaze.head.profile import load_head
    from icu_gaze.perception.video.sources import Recording
    from icu_gaze.recording.replay.replay import Replay
    from icu_gaze.recording.replay.video import video_steps
    from icu_gaze.session.pipeline import Pipeline

    *stages, perception = (
        updated(default_params(node), _overrides(args, node)) for node in (*STAGES, "perception")
    )
    video, pipeline = Recording(args.bag), Pipeline(load_head(args.head or stages[2].head), *stages)
    pipeline.tell(stages[0].listed_objects())
    replay = Replay(pipeline, None, overridden={}, resume=False, own_head=True)
    records = replay.run(video_steps(video, pipeline.head, perception, pipeline.target), 0.0)
    origin = Origin(args.bag, {"perception": perception}, is_video=True)
    return write_with_progress(records, pipeline, video.length / video.fps, out, origin)


def _replay(args: argparse.Namespace, out: Path) -> str:
    from icu_gaze.cli.runs import Origin, write_with_progress
    from icu_gaze.head.profile import load_head
    from icu_gaze.recording.bags.context import read_context
    from icu_gaze.recording.bags.reader import Bag
    from icu_gaze.recording.replay.replay import Replay
    from icu_gaze.session.pipeline import Pipeline

    with Bag(args.bag, remaps(args.remap)) as bag:
        context = read_context(bag)
        head = load_head(args.head) if args.head else context.head()
        if context.description and not (args.head or context.has_head):
            logging.warning("the bag holds no head profile, so Bit stands in; or give --head")
        overrides = {node: _overrides(args, node) for node in STAGES}
        params = (_params(context, node, overrides[node]) for node in STAGES)
        pipeline = Pipeline(head, *params)
        as_recorded = "events" in bag.topics and not args.images
        replay = Replay(
            pipeline,
            context,
            overridden=overrides,
            resume=as_recorded and args.seed is None,
            own_head=bool(args.head or any(overrides.values())),
        )
        steps = _steps(args, bag, context, pipeline, as_recorded)
        start, end = bag.span
        records = replay.run(steps, start)
        return write_with_progress(records, pipeline, end - start, out, Origin(args.bag))


def _overrides(args: argparse.Namespace, node: str) -> dict[str, object]:
    declared = declarations(default_params(node))
    given = param_files.given(args.params, node) if args.params else {}
    if args.extra_cameras is not None and node == "perception":
        given = given | {"extra_cameras": " ".join(args.extra_cameras)}
    return given | ({"seed": args.seed} if args.seed is not None and "seed" in declared else {})


def _params(context: "Context", node: str, overrides: dict[str, object]) -> Any:
    from icu_gaze.recording.replay.replay import without_plugins

    defaults, recorded = default_params(node), context.parameters(node)
    known = {
        k: v for k, v in recorded.items() if k in declarations(defaults) and k not in overrides
    }
    return updated(defaults, without_plugins(known) | overrides)


def _steps(
    args: argparse.Namespace,
    bag: "Bag",
    context: "Context",
    pipeline: "Pipeline",
    as_recorded: bool,
) -> Iterator["Step"]:
    from icu_gaze.messages.topics import COLOURS
    from icu_gaze.recording.replay.inputs import RecordedInputs
    from icu_gaze.recording.replay.ros4hri import humans_topics, recorded_humans
    from icu_gaze.recording.replay.steps import recorded_steps

    def params(node: str) -> Any:
        return _params(context, node, _overrides(args, node))

    own_objects = "objects_file" in _overrides(args, "event_evaluator")
    if as_recorded and not own_objects:
        return recorded_steps(bag, pipeline.head)
    try:
        listed = cast(Any, pipeline.evaluator.params).listed_objects()
    except InputError as error:
        if own_objects:
            raise
        logging.warning("leaving out the recorded objects_file: %s", error)
        listed = NO_OBJECTS
    inputs = RecordedInputs(bag, pipeline.head, context.prefix, listed)
    if as_recorded:
        return inputs.with_own_objects(recorded_steps(bag, pipeline.head))
    if bag.holds("people", "icu_head/msg/People") and not args.images:
        return inputs.steps(inputs.people())
    if not args.images and (topics := humans_topics(bag)):
        return inputs.steps(recorded_humans(inputs, topics, params("hri_bridge")))
    if any(bag.holds(colour, "Image") for colour in COLOURS):
        from icu_gaze.recording.replay.images import perceived

        return inputs.steps(perceived(inputs, params("perception"), pipeline.target))
    raise bag.lacks("image_raw" if args.images else "people, image_raw or /humans/faces/tracked")
