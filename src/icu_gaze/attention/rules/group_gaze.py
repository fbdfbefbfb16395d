"""Social cues: whom of the people present to attend to, with or without a conversation."""

from icu_gaze.attention.look import Look, Plan, Rank, own_event
from icu_gaze.attention.rule import Rule
from icu_gaze.attention.rules import conversation
from icu_gaze.attention.scene import Scene
from icu_gaze.attention.selection import is_cue, is_showing, strength
from icu_gaze.core.events import Event


class Shown(Rule):
    """Follows a point or a turn of the head, then looks back."""

    rank = Rank.SHOWN

    def plan(self, scene: Scene) -> Plan:
        if (event := scene.selection.strongest(scene, is_showing)) is None:
            return ()
        there = scene.selection.choose(scene, is_showing, self.rank, f"{event.user} shows it")
        if (user := scene.people.get(event.user)) is None:
            return there
        back = own_event("endogenous", "look_back", scene.t, user.position, user.id, event.force)
        duration = scene.params.company.look_back_time
        return *there, Look(back, self.rank, f"showed {event.target or 'a spot'}", duration)


class StrongerCue(Rule):
    """Spares a wave the wait for the end of a polite look at someone else."""

    rank = Rank.STRONGER_CUE

    def plan(self, scene: Scene) -> Plan:
        selection, params = scene.selection, scene.params
        if not (selection.unanswered and scene.look and scene.look.rank is Rank.SOCIAL):
            return ()
        bar = scene.look.event.force + params.company.margin

        def is_stronger(cue: Event) -> bool:
            is_turn = params.conversation.enabled and cue.cause == "speaking"
            return (
                is_cue(cue) and cue.user in selection.unanswered and cue.force > bar and not is_turn
            )

        return selection.choose(scene, is_stronger, Rank.SOCIAL, "a much stronger cue")


class Social(Rule):
    """Gives the gaze to the strongest cue, which in a conversation must beat the partner."""

    rank = Rank.SOCIAL

    def plan(self, scene: Scene) -> Plan:
        partner = _partner(scene)
        held = conversation.partner_event(partner, scene) if partner else None
        bar = held.force if held and scene.floor.partner else None

        def competes(event: Event) -> bool:
            if not is_cue(event) or event.user == partner:
                return False
            if bar is not None and event.cause in ("speaking", "looking"):
                return False  # the choice of the partner has weighed those
            return bar is None or min(event.force, strength(event, scene)) > bar

        cue = scene.selection.choose(scene, competes, self.rank, "the strongest claim")
        return cue or ((conversation.next_look(held, scene),) if held else ())


def _partner(scene: Scene) -> str:
    floor, cues, engaged = scene.floor, scene.selection.cues, scene.events.engaged
    # Someone alone with the robot is a partner in silence too, so that it does not stare.
    alone = engaged[0] if len(engaged) == 1 and engaged[0] in cues else ""
    return (floor.partner or alone) if scene.params.conversation.enabled else ""
