"""`eval --exam` and `eval --shadow`, against scripted models whose worth is known."""

import pytest

from parceldesk import ParceldeskError
from rules import reading
from rules.notes import Answer
from tests.evaluation.commands import BESIDE, LABELS, SCANS, as_json, command, rule, saved
from tests.fakes.agents import reads, resolved, review, sensible
from tests.fakes.openai import Says

SETUPS = ["readers_alone", "agent_alone", "agent_with_critic_raising_doubt", "agent_with_critic_settling"]
# What the readers make of each kind of note, and what is so.
KINDS = {
    "plain": ({"nobody_home": 1.0}, "nobody_home"),
    "unsure": ({"nobody_home": 0.6, "refused": 0.4}, "nobody_home"),
    "misread": ({"nobody_home": 1.0}, "refused"),
}


@pytest.fixture
def notes(monkeypatch):
    """The readers are scripted too: no real note would stay doubtful as they improve."""

    def likely_reasons(status, note):
        chances, _ = KINDS[note.split()[0]]
        return tuple(Answer(reasons=frozenset([name]), hours=None, chance=chance) for name, chance in chances.items())

    def write(**counts):
        rows = ["shipment_id,timestamp,status_code,status_description,expected_reason"]
        for kind, count in counts.items():
            rows += [f"{kind}{n},2026-03-03T10:00,ATTEMPTED,{kind} note {n},{KINDS[kind][1]}" for n in range(count)]
        return saved("notes.csv", "\n".join(rows))

    monkeypatch.setattr(reading, "likely_reasons", likely_reasons)
    yield write
    reading.reading_of.cache_clear()


def knows_all(request):
    if "note" not in request.user:
        return sensible(request)
    return sensible(request, [KINDS[request.data["note"].split()[0]][1]])


def examined(file, *options):
    return as_json("eval", "--exam", file, "--labels", file, *options)


def grades(results, setup):
    score = results["scores"][setup]
    return tuple(score[name]["count"] for name in ("right", "silently_wrong", "deferred", "fell_back"))


def test_a_model_that_is_always_right_may_settle(server, notes):
    server.default = knows_all
    results = examined(notes(plain=2, unsure=6, misread=2))

    assert [grades(results, setup) for setup in SETUPS] == [(2, 2, 6, 0), (10, 0, 0, 0), (2, 0, 8, 0), (10, 0, 0, 0)]
    assert (results["recommendation"]["role"], results["doubted"]) == ("settle", 6)
    assert [results["scores"][setup]["calls"]["value"] for setup in SETUPS[:2]] == [0, 1]
    assert server.asked("communication") == []


def test_a_model_that_only_catches_errors_may_raise_doubt(server, notes):
    server.default = knows_all
    assert examined(notes(plain=4, misread=6))["recommendation"]["role"] == "doubt"


def test_a_model_that_is_sure_and_wrong_gets_no_authority_though_it_defers_less(server, notes):
    server.default = reads("refused")
    results = examined(notes(plain=2, unsure=6))
    assert (grades(results, SETUPS[3]), results["recommendation"]["role"]) == ((0, 8, 0, 0), "shadow")


def test_a_few_notes_prove_nothing(server, notes):
    server.default = knows_all
    assert examined(notes(unsure=3))["recommendation"]["role"] == "shadow"


def test_a_model_that_runs_on_falls_back(server, notes):
    server.script("resolution", Says("{", "length"))
    results = examined(notes(plain=2, unsure=2))
    assert grades(results, SETUPS[1]) == grades(results, SETUPS[3]) == (2, 0, 2, 4)
    assert "no usable answer on 4 of 4" in results["recommendation"]["because"]


def test_the_critic_is_scored_on_wrong_and_right_answers_apart(server, notes):
    def objects_to_the_misread(request):
        return review("escalate", "RETURN_TO_SENDER", "R14") if "misread" in request.user else sensible(request)

    server.script("resolution", resolved("RESCHEDULE"))
    server.script("critic", objects_to_the_misread)
    critic = examined(notes(plain=3, misread=2))["critic"]
    assert [(each["count"], each["of"]) for each in critic.values()] == [(2, 2), (0, 3)]


def test_half_of_the_notes_are_doubted_and_the_settings_hold_nothing_back(server, notes, monkeypatch):
    monkeypatch.setenv("PARCELDESK_MODEL_ROLE", "shadow")
    monkeypatch.setenv("PARCELDESK_MODEL_CASES", "doubted")
    results = examined(notes(plain=20, unsure=5), "--notes", 6)
    assert (results["doubted"], len(server.asked("resolution")), grades(results, SETUPS[3])) == (3, 6, (6, 0, 0, 0))


def test_the_bundled_notes_need_no_file_and_end_in_a_recommendation(server):
    report = command("eval", "--exam", "--notes", 4)
    assert "4 notes from notes.csv, 2 of them doubted" in report
    assert "PARCELDESK_MODEL_ROLE=shadow" in report.strip().splitlines()[-1]


def test_labels_that_give_resolutions_make_an_exam_too(server):
    results = as_json("eval", "--exam", SCANS, "--labels", LABELS, *BESIDE)
    assert grades(results, SETUPS[0]) == grades(results, SETUPS[3])
    assert grades(results, SETUPS[0])[1] == 1  # the label that demands a full locker


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--exam"], "The exam needs a model"),
        ([], "Give a file of scans"),
        (["--exam", SCANS], "Give a file of scans"),
        (["--exam", "--db", "desk.db"], "--exam takes no --db"),
        (["--shadow", "--exam"], "--shadow takes no --exam"),
    ],
)
def test_what_cannot_be_done_is_said(arguments, cause):
    with pytest.raises(ParceldeskError, match=cause):
        command("eval", *arguments)


def test_a_model_in_shadow_is_scored_against_rulings(server, notes, open_depot, monkeypatch):
    monkeypatch.setenv("PARCELDESK_MODEL_ROLE", "shadow")
    server.default = reads("refused")
    depot = open_depot()
    depot.customer()
    depot.scan("ATTEMPTED", "plain note", "D")
    for shipment_id, verdict in (("A", "overridden"), ("B", "overridden"), ("C", "approved")):
        depot.scan("ATTEMPTED", "unsure note", shipment_id)
        rule(depot, shipment_id, verdict, "RETURN_TO_SENDER" if verdict == "overridden" else None)

    score = as_json("eval", "--shadow", "--db", "desk.db")
    assert {name: (each["count"], each["of"]) for name, each in score.items()} == {
        "fell_back": (0, 4),
        "would_have_changed": (1, 1),
        "would_have_deferred": (0, 1),
        "readers_as_ruled": (1, 3),
        "model_as_ruled": (2, 3),
        "would_have_settled": (3, 3),
        "settled_as_ruled": (2, 3),
    }
    assert "The model chose as the person did" in command("eval", "--shadow", "--db", "desk.db")
