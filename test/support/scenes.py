"""Short ways to write a scenario and to read what came of it."""

from benchmarks.attention.runs import run

ALWAYS = [[0, 1e5]]


def person(id_, x=1.5, y=0.0, **conduct):
    return {"id": id_, **({} if "path" in conduct else {"position": [x, y, 1.6]}), **conduct}


def thing(id_, x=1.5, y=0.0, **more):
    return {"id": id_, "position": [x, y, 1.0], **more}


def watch(duration, *people, seed=0, preset=None, attention=None, evaluation=None, **scenario):
    """The decisions of a run. The head moves only if the camera is on it."""
    scenario = {"duration": duration, "people": list(people), "camera": {"rate": 10}, **scenario}
    moving = scenario["camera"].get("mount") == "head"
    return run(scenario, seed, preset, moving, attention, evaluation)


def at(decisions, t):
    return next(d.focus for d in decisions if d.t >= t - 1e-6)


def choices(decisions):
    return [d.focus for d in decisions if d.focus.claims]


def causes(decisions, user):
    return [e.cause for d in decisions for e in d.events.events if e.social and e.user == user]
