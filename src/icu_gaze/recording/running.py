"""From a scenario, a bag or a video to a run's folder, as the commands and a sweep do it."""

import logging
import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from icu_gaze.config.catalog import STAGES
from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import Pose
from icu_gaze.core.system.progress import progress_bar
from icu_gaze.recording.runs.writer import Origin, write_folder
from icu_gaze.session.clocks import SimulatedClock
from icu_gaze.session.loop import Decision, Session, Tick
from icu_gaze.session.settings import Settings
from icu_gaze.sim.scenario_files import load_scenario
from icu_gaze.sim.servos import Servos
from icu_gaze.sim.simulation import simulate
from icu_gaze.sim.world import World

VIDEOS = (".avi", ".gif", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".mts", ".webm", ".wmv")


def run_scenario(name: str, settings: Settings, out: Path) -> tuple[float, str]:
    """Returns its duration, and who got the gaze."""
    scenario, pipeline, params = (
        load_scenario(name),
        settings.pipeline(),
        settings.params("simulator"),
    )
    world = World(pipeline.head, scenario, params)
    listed = settings.listed_objects(pipeline.head, None if scenario.drives else world.base(0))
    session, origin = (
        simulate(world, pipeline, scenario.duration, listed),
        Origin(name, {"simulator": params}),
    )
    return scenario.duration, _written(session, scenario.duration, out, origin)


def run_recording(
    path: Path,
    settings: Settings,
    out: Path,
    remaps: Mapping[str, str] | None = None,
    images: bool = False,
    mute: bool = False,
) -> str:
    """Returns who got the gaze. With `images`, it perceives anew, though the bag has people.

    A video's own sound is heard, unless it is `mute`.
    """
    # A simulation is over before these have loaded.
    from icu_gaze.recording.bags.context import read_context
    from icu_gaze.recording.bags.reader import Bag
    from icu_gaze.recording.replay.choice import bag_steps
    from icu_gaze.recording.replay.replay import ReplaySource

    if path.is_file() and path.suffix.lower() in VIDEOS:
        return _run_video(path, settings, out, mute)
    with Bag(path, remaps) as bag:
        context, (start, end) = read_context(bag), bag.span
        if context.description and not (settings.head or context.has_head):
            logging.warning("the bag holds no head profile, so Bit stands in; or give --head")
        settings = replace(settings, recorded={n: context.parameters(n) for n in context.saved})
        pipeline = settings.pipeline(None if settings.head else context.head())
        as_recorded, given = (
            "events" in bag.topics and not images,
            {n: settings.given(n) for n in STAGES},
        )
        source = ReplaySource(
            pipeline,
            bag_steps(bag, context.prefix, settings, pipeline, images),
            start,
            saved=context.saved if as_recorded and settings.seed is None else None,
            overridden=given,
            own_head=bool(settings.head or any(given.values())),
        )
        clock = SimulatedClock(start=start, first_tick=None)
        session = Session(pipeline, source, Servos(pipeline.head), clock)
        return _written(session, end - start, out, Origin(path))


def _run_video(path: Path, settings: Settings, out: Path, mute: bool) -> str:
    from icu_gaze.perception.video.soundtrack import with_sound
    from icu_gaze.perception.video.sources import Recording
    from icu_gaze.recording.replay.replay import ReplaySource
    from icu_gaze.recording.replay.video import camera_pose, video_steps

    video, pipeline, params = Recording(path), settings.pipeline(), settings.params("perception")
    pipeline.tell(settings.listed_objects(pipeline.head, Pose()))
    frames = video.frames(math.radians(params.hfov_deg), camera_pose(pipeline.head))
    frames = frames if mute else with_sound(frames, path, settings.params("voice"))
    source = ReplaySource(pipeline, video_steps(frames, params, pipeline.target))
    session = Session(pipeline, source, Servos(pipeline.head), SimulatedClock(first_tick=None))
    origin = Origin(path, {"perception": params}, is_video=True)
    return _written(session, video.length / video.fps, out, origin)


def _written(session: Session, duration: float, out: Path, origin: Origin) -> str:
    gaze, pipeline = Counter[str](), session.pipeline
    pipeline.outlives_plugins = False

    def watched() -> Iterator[Decision | Tick]:
        with progress_bar(duration) as reach:
            for record in session:
                if isinstance(record, Decision):
                    gaze[record.focus.target or "nothing"] += 1
                    reach(record.t)
                yield record
        if not gaze:
            raise InputError("there was not one step to take")

    write_folder(watched(), pipeline, out, origin)
    return ", ".join(f"{id_} {steps / gaze.total():.0%}" for id_, steps in gaze.most_common(8))
