"""Why the head looks where it does, in one plain sentence."""

from icu_gaze.core.focus import Focus
from icu_gaze.core.hints import HINT
from icu_gaze.core.people import Person
from icu_gaze.web.drawing.markup import short

AT_SOMEONE = {
    "greeting": "they just waved",
    "speaking": "they are speaking",
    "approaching": "they are coming closer",
    "looking": "they are looking at the robot",
    "arrival": "they just came in",
    "motion": "they moved suddenly",
    "sound": "a sound came from them",
    "conversation": "they are in a conversation with the robot",
    "group": "they are part of the conversation too",
    "overdue": "they have not had a look for a while",
    "revisit": "it has not seen them for a while",
    "voice": "it hears a voice, which may be theirs",
    "look_back": "it has seen what they showed",
    "thinking": "it is thinking about its answer",
    HINT: "it has a hint for them",
}
PAST = {"speaking": "they just spoke", "looking": "they looked at the robot"}
AT_ANYTHING = {
    "motion": "something moved there",
    "sound": "a sound came from there",
    "pointing": "someone is pointing at it",
    "turning": "someone turned to look at it",
    "reach": "someone is reaching for it",
    "grab": "someone took it",
    "pick": "someone took it",
    "release": "someone put something there",
    "task": "it matters to the task",
    "showing": "it wants people to notice it",
    "hint": "another robot is hinting at it",
    HINT: "it is giving a hint",
    "look_at": "it was told to",
    "idle": "nothing else is happening",
    "weighted": "nothing else is happening",
}
AT_NOTHING = {
    "idle": "Looking around: nothing is happening",
    "wander": "Looking around: nothing is happening",
    "scan": "Looking around: it has not looked there lately",
    "voice": "Looking around: it hears a voice, and sees nobody speak",
    "driving": "Looking ahead: that is where it is going",
    "blind": "Resting: it cannot see anything",
    "rest": "Resting: it has nothing to look at",
    "thinking": "Looking away: it is thinking",
    "asleep": "Asleep: it was told to sleep",
}


def sentence(focus: Focus, person: Person | None = None, robot_speaks: bool = False) -> str:
    """`person` is the target as they are now. A cause of a plugin's own is given by its name."""
    cause = focus.cause
    if not focus.target and cause in AT_NOTHING:
        return f"{AT_NOTHING[cause]}."
    known = AT_ANYTHING | AT_SOMEONE if focus.is_person else AT_ANYTHING
    why = known.get(cause) or short(cause).replace("_", " ") or "no cause was given"
    if not focus.target:
        return f"Looking over there: {why}."
    if focus.averted and cause != "thinking":
        return f"Glancing away from {short(focus.target)}: a steady stare would be rude."
    if person and cause in PAST and not getattr(person, cause):
        why = PAST[cause]
    if robot_speaks and cause in ("conversation", "looking"):
        why = "it is talking to them"
    return f"Looking {'away from' if focus.averted else 'at'} {short(focus.target)}: {why}."
