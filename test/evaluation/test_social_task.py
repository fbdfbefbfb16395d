from support.scenes import ALWAYS, causes, person, thing, watch


def changes(decisions):
    return [(each.person, each.change) for d in decisions for each in d.events.engagement]


def test_cues_rank_from_a_greeting_down_to_a_look():
    decisions = watch(
        4,
        person("greeting", y=0.9, waving=ALWAYS, looking=ALWAYS),
        person("speaking", y=-0.9, speaking=ALWAYS),
        person("approaching", path=[[0, 5, 0, 1.6], [4, 1.5, 0, 1.6]]),
        person("looking", looking=ALWAYS, y=0.4),
    )
    last = {e.user: e for d in decisions for e in d.events.events if e.social}
    ranked = sorted(last.values(), key=lambda event: -event.force)
    assert [event.user for event in ranked] == [event.cause for event in ranked]
    assert [event.cause for event in ranked] == ["greeting", "speaking", "approaching", "looking"]


def test_a_receptionist_does_not_sulk_at_someone_leaving():
    path = [[0, 4, 0, 1.6], [3, 1, 0, 1.6], [8, 1, 0, 1.6], [12, 6, 0, 1.6]]
    decisions = watch(14, person("a", path=path, looking=[[0, 8]], speaking=[[4, 7]]))
    events = [e for d in decisions for e in d.events.events if e.kind == "endogenous"]
    assert {event.expression for event in events} == {"positive"}
    assert len({event.terms[2].value for event in events}) == 1
    assert max(event.stamp for event in events) < 9


def test_waving_without_end_and_without_looking_is_one_greeting():
    assert causes(watch(30, person("a", waving=ALWAYS)), "a") == ["greeting"]


def test_a_passer_by_gives_no_cue_and_is_never_engaged():
    decisions = watch(9, person("a", path=[[0, 3, -4, 1.6], [6, 3, 4, 1.6]]))
    assert causes(decisions, "a") == []
    assert changes(decisions) == [("a", "arrived"), ("a", "left")]


def test_a_visit_is_told_from_arrival_to_leaving():
    decisions = watch(25, person("a", path=[[1, 2, 0, 1.6], [20, 2, 0, 1.6]], looking=[[3, 6]]))
    assert [change for _, change in changes(decisions)] == [
        "arrived",
        "engaged",
        "disengaged",
        "left",
    ]


def test_a_fleeting_look_engages_nobody():
    assert changes(watch(5, person("a", looking=[[2, 2.3]]))) == [("a", "arrived")]


def test_someone_who_was_facing_an_object_all_along_is_not_showing_it():
    cup = thing("cup", y=1.5)
    decisions = watch(5, person("a", facing=[[0, 5, *cup["position"]]]), objects=[cup])
    assert causes(decisions, "a") == []
