import pytest

from playbook.documents.rendering import policy_yaml
from playbook.loader import MAX_POLICY_BYTES, PolicyError, default_policy, load_policy
from playbook.vocabulary import Situation, Status


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "ours.yaml").write_text(text, encoding=encoding)
        return load_policy(tmp_path / "ours.yaml")

    return load


def test_the_default_policy_resolves_every_situation():
    assert set(default_policy().situations) == set(Situation)


def test_an_empty_file_changes_nothing(load):
    assert load("# nothing yet\n").model_dump() == default_policy().model_dump()


def test_mappings_merge_and_lists_are_replaced(load):
    policy = load("triage: {max_attempts: 4}\ncalendar: {working_days: [sat]}")
    assert (policy.triage.max_attempts, policy.triage.history_days) == (4, 90)
    assert policy.calendar.working_days == ("sat",)


def test_a_carriers_code_is_known_whatever_its_case_and_spacing(load):
    assert load("status_codes: {not-at home: ATTEMPTED}").statuses["NOT_AT_HOME"] is Status.ATTEMPTED


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_by_notepad_is_read(load, encoding):
    assert load("currency_symbol: £\r\n", encoding).currency_symbol == "£"


def test_a_dumped_policy_loads_as_itself(load):
    policy = load("company: Acme\ncitations: {lost: [{source: a.pdf, page: 2, text: Trace it.}]}")
    assert load(policy_yaml(policy)).model_dump() == policy.model_dump()


def test_a_dumped_policy_keeps_what_it_turned_off(load):
    policy = load("situations: {lost: {person: nobody, steps: []}, no_access: {silence: null}}")
    assert load(policy_yaml(policy)).model_dump() == policy.model_dump()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("triage: {max_atempts: 4}", "triage.max_atempts: no such key (did you mean max_attempts?)"),
        ("triage: {max_attempts: 0}", "triage.max_attempts: Input should be greater than 0"),
        ("triage: {precedence: [lost]}", "triage.precedence: list every kind"),
        ("messages: {sms_until: 20:00}", "messages.sms_until: put a time in quotes"),
        ('messages: {sms_from: "21:00"}', "messages: sms_from must come before"),
        ("situations: {lost: {resolution: N/A}}", "situations.lost.resolution: an exception cannot"),
        ("situations: {lost: {clause: R1}}", "the id R1 is used more than once"),
        ("calendar: {timezone: Mars/Olympus}", "calendar.timezone"),
        ("calendar: {holidays: XX}", "calendar.holidays: no holiday calendar"),
        ("lockers: {clauses: {L1: 'Up to {slots}'}}", "mentions {slots}"),
        ("citations: {mislaid: []}", "citations.mislaid"),
        ("citations: {lost: [{source: a.pdf}]}", "citations.lost.0.text: Field required"),
        ("citations: {lost: [{source: a.pdf, text: b, pgae: 1}]}", "citations.lost.0.pgae: no such key"),
        ("company: A\ncompany: B", "company: given 2 times"),
        ("- company", "expected keys and values"),
        ("company: [", "not valid YAML"),
        ("company: &a A\nversion: *a", "the alias *a is not allowed"),
        pytest.param("company: " + "[" * 50, "nested more than 12", id="deep"),
        pytest.param("#" * (MAX_POLICY_BYTES + 1), "at most 256 KiB", id="large"),
    ],
)
def test_a_mistake_is_refused_with_its_file_and_cause(load, text, message):
    with pytest.raises(PolicyError, match=r"ours\.yaml") as refusal:
        load(text)
    assert message in str(refusal.value)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(PolicyError, match=r"Cannot read the playbook .*nowhere\.yaml"):
        load_policy(tmp_path / "nowhere.yaml")
