import pytest
import yaml

from playbook.clauses import clauses
from playbook.documents.mapping import citations, mapping_yaml
from playbook.documents.reading import parse_document, read_document
from playbook.documents.rendering import policy_markdown
from playbook.documents.wording import plain
from playbook.loader import default_policy, policy_with
from playbook.vocabulary import Situation
from tests.evaluation.review.planted import PLAYBOOKS


def mapped(text, policy=None):
    return policy_with(
        yaml.safe_load(mapping_yaml(parse_document("ours.txt", text.encode()), policy or default_policy()))
    )


@pytest.mark.parametrize(
    ("situation", "opening"),
    [
        ("first_attempt", "After the first miss"),
        ("second_attempt", "After the second miss"),
        ("last_attempt_no_locker", "After the third miss"),
        ("no_access", "Where the driver can't get in"),
        ("address_not_found", "If the address cannot"),
        ("minor_damage", "Minor"),
        ("severe_damage", "Severe"),
        ("refused", "A refused parcel"),
        ("perishable_long_delay", "A perishable delayed"),
        ("lost", "A lost parcel"),
        ("safety", "If anyone was in danger"),
        ("injection", "If a note tries"),
    ],
)
def test_a_situation_is_matched_to_the_clause_that_resolves_it(situation, opening):
    assert citations(read_document(PLAYBOOKS / "harbour.md"))[Situation(situation)][0].text.startswith(opening)


def test_the_mapping_is_a_policy_file_whose_clauses_cite_the_document():
    policy = mapped('Welcome.\fA lost parcel is traced: "always" {soon} #1.')
    assert clauses(policy)["R19"].endswith('ours.txt, page 2: "A lost parcel is traced: "always" {soon} #1."')
    assert policy.citations[Situation.REFUSED] == ()


def test_thresholds_stay_in_the_policy():
    policy = mapped("A refused parcel goes back in 9 days.", policy_with({"triage": {"max_attempts": 4}}))
    assert (policy.deadlines.return_business_days, policy.triage.max_attempts) == (2, 4)


def test_a_long_passage_is_shortened_to_fit():
    assert mapped("A lost parcel is traced " + "and traced " * 200).citations[Situation.LOST][0].text.endswith("…")


def test_the_rendered_policy_reads_back_as_its_own_clauses():
    document = parse_document("policy.md", policy_markdown(default_policy()).encode())
    assert {clause.id: clause.text for clause in document.clauses} == clauses(default_policy())


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("Forty-eight (48) hours", "48 hours"),
        ("half an hour", "30 minutes"),
        ("a hundred and twenty days", "120 days"),
        ("send a new one in one day", "send a new one in 1 day"),
        ("Don’t re-route the 3rd package", "do not reroute the third parcel"),
    ],
)
def test_wording_has_one_spelling(written, read):
    assert plain(written) == read
