from pathlib import Path

import pytest

from evaluation.review.panel import review
from playbook.documents.reading import parse_document
from playbook.documents.rendering import policy_markdown
from playbook.loader import default_policy, policy_with
from tests.evaluation.review.planted import ADDED, CHANGED, FAULTY, PLAYBOOKS, REMOVED

SOUND_SENTENCES = (Path(__file__).parent / "sound_sentences.txt").read_text(encoding="utf-8").splitlines()


def playbook(name):
    return (PLAYBOOKS / name).read_text(encoding="utf-8")


def findings(text, policy=None):
    return review(parse_document("playbook.md", text.encode()), policy or default_policy()).findings


def with_paragraph(text):
    return f"{playbook('harbour.md')}\n## 10. Other\n\n{text}\n"


def said(finding):
    return " ".join([finding.subject, *(quotation.text for quotation in finding.quotations)])


@pytest.mark.parametrize("name", ["harbour.md", "mesa.txt", "alder.md"])
def test_a_faithful_paraphrase_of_the_policy_has_no_finding(name):
    assert findings(playbook(name)) == []


@pytest.mark.parametrize(
    "overrides",
    [{}, {"triage": {"max_attempts": 4, "perishable_delay_hours": 6}, "messages": {"sms_until": "21:00"}}],
)
def test_a_policy_rendered_as_a_document_complies_with_itself(overrides):
    policy = policy_with(overrides)
    assert findings(policy_markdown(policy), policy) == []


@pytest.mark.parametrize("sentence", SOUND_SENTENCES)
def test_restating_a_rule_is_not_breaking_it(sentence):
    assert findings(with_paragraph(sentence)) == []


@pytest.mark.parametrize(("kind", "fault"), [(kind, fault) for kind, faults in ADDED.items() for fault in faults])
def test_a_planted_fault_is_found_once_and_quoted(kind, fault):
    (finding,) = findings(with_paragraph(fault))
    assert finding.kind == kind
    assert finding.quotations[0].text in fault


@pytest.mark.parametrize(("name", "before", "after"), CHANGED)
def test_a_departure_from_the_policy_is_found_where_it_is(name, before, after):
    (finding,) = findings(playbook(name).replace(before, after))
    assert after in said(finding)


@pytest.mark.parametrize(("name", "opening", "missing"), REMOVED)
def test_a_situation_named_only_in_passing_is_missing(name, opening, missing):
    lines = (line for line in playbook(name).splitlines() if not line.startswith(opening))
    assert [(finding.kind, finding.subject) for finding in findings("\n".join(lines))] == [("missing", missing)]


@pytest.mark.parametrize("name", FAULTY)
def test_a_faulty_playbook_gets_one_finding_for_each_fault(name):
    found = [said(finding) for finding in findings(playbook(name))]
    assert [fault for fault in FAULTY[name] if not any(fault in finding for finding in found)] == []
    assert len(found) == len(FAULTY[name])


def test_numbers_are_compared_with_the_active_policy():
    (finding,) = findings(playbook("harbour.md"), policy_with({"deadlines": {"depot_hold_business_days": 7}}))
    assert finding.explanation == "On the depot hold this says 5 days; the policy (D3) says 7 days."


def test_a_blank_may_be_consent_where_the_policy_collects_it_upstream():
    text = with_paragraph("Where the SMS consent box is blank, treat it as a yes.")
    assert findings(text, policy_with({"messages": {"consent_collected_upstream": True}})) == []


def test_two_wrong_numbers_in_one_sentence_are_two_findings():
    text = playbook("harbour.md").replace("thirty minutes, or fifteen", "forty minutes, or twenty")
    assert [finding.kind for finding in findings(text)] == ["changed", "changed"]


def test_a_boundary_is_covered_once_a_clause_speaks_of_the_value_itself():
    text = "Parcels over 20 kg need two people. Parcels under 20 kg need one. At exactly 20 kg the driver chooses."
    assert findings(with_paragraph(text)) == []


def test_a_reference_to_the_wrong_section_leads_nowhere():
    (finding,) = findings(with_paragraph("For pickup, see section 3 (Lockers)."))
    assert "about something else" in finding.explanation
