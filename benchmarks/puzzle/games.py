"""A game between the host, the whole pipeline on simulated servos, and whoever plays."""

from collections import Counter
from dataclasses import dataclass
from random import Random

from benchmarks.puzzle.observer import Observer
from benchmarks.puzzle.players import STEP, Player
from icu_gaze.config import param_files
from icu_gaze.config.params import updated
from icu_gaze.core.geometry import Pose
from icu_gaze.core.people import People, Person
from icu_gaze.core.task import Objects
from icu_gaze.experiments.puzzle.host import Host, PuzzleParams
from icu_gaze.experiments.puzzle.state import Pointer
from icu_gaze.experiments.puzzle.words import load_words
from icu_gaze.head.profile import load_head
from icu_gaze.session.pipeline import Pipeline
from icu_gaze.sim.servos import Servos

HEAD, WORDS = load_head("bit"), load_words("english")
TICKS = 5  # of expression, in a step
NODES = "event_evaluator", "selective_attention", "expression"
PARAMS = [param_files.load("puzzle", node) for node in NODES]
STANDING = tuple(Person(f"player_{seat + 1}", Player.place(seat)) for seat in (0, 1))


class Table:
    def __init__(self, seed, scene="puzzle", air=120, **evaluation):
        self.random = Random(seed)
        self.host = Host(PuzzleParams(scene=scene, air=air), WORDS, self.random)
        evaluator, *others = (updated(params, {"seed": seed}) for params in PARAMS)
        self.pipeline = Pipeline(HEAD, updated(evaluator, evaluation), *others)
        self.pipeline.tell(Objects(0.0, "odom", self.host.objects()))
        self.servos, self.t, self.focus = Servos(HEAD), 0.0, None
        self.observers = []

    def observer(self):
        things = {each.id: each.position for each in (*self.host.objects(), *STANDING)}
        self.observers.append(Observer(HEAD, things, self.random))
        return self.observers[-1]

    def state(self):
        return self.host.state(self.t, "odom")

    def step(self, people=STANDING):
        for told in self.host.step(self.t, people):
            self.pipeline.tell(told)
        joints = self.servos.positions
        _, self.focus = self.pipeline.decide(People(self.t, "odom", people), joints, Pose())
        for _ in range(TICKS):
            if trajectory := self.pipeline.move(self.t, joints, Pose()):
                self.servos.command(self.pipeline.animator.stamped(trajectory), self.t)
            self.t += STEP / TICKS
            self.servos.advance(self.t)
        for observer in self.observers:
            observer.see(self.t, dict(joints))


@dataclass
class Result:
    solved: bool
    time: float
    helper_gaze: float
    hunter_gaze: float


def play(condition, seed):
    """A helpful player, and one who spends half their turns on treasure. Seats swap by seed."""
    helper, chosen = seed % 2, f"player_{seed // 2 % 2 + 1}"
    table = Table(seed, **{"study.condition": condition, "study.player": chosen})
    players = [
        Player(seat, table.observer(), table.random, greed=0.0 if seat == helper else 0.5)
        for seat in (0, 1)
    ]
    gaze, user = Counter(), ""
    while not table.host.outcome:
        state = table.state()
        table.step(tuple(player.step(table.t, state) for player in players))
        if table.focus.claims:
            user = table.focus.claims[0].event.user
        gaze[table.focus.target if table.focus.is_person else user] += 1
    shares = (gaze[players[seat].id] / gaze.total() for seat in (helper, 1 - helper))
    return Result(table.host.outcome == "solved", table.t, *shares)


def names_the_vowel(seed):
    """In the training in gaze: is the box that it saw looked at most the first one shown?"""
    table = Table(seed, "gaze")
    observer = table.observer()
    while table.t < 2.5:
        table.step()
    seen = Counter(each.thing for each in observer.fixations if each.thing.startswith("box"))
    shown = table.host.entries[0].detail[0]
    return bool(seen) and seen.most_common(1)[0][0] == f"box_{shown}"


def reads_the_face(seed):
    """In the training in emotion: hover over the favourite vowel, or by turns over another."""
    table = Table(seed, "emotion")
    observer = table.observer()
    while table.t < 2:
        table.step()
    favourite, right = f"box_{table.host.entries[0].detail}", seed % 2 == 0
    box = table.random.choice([t for t in table.state().tiles if (t.id == favourite) == right])
    table.host.seats.click(Pointer(0, box.position.y, box.position.z), table.t)
    while table.t < 4.5:
        table.step()
    approval = sum(each.approval for each in observer.fixations if each.thing == box.id)
    return approval > 0 if right else approval < 0
