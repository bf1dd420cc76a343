from playbook.clauses import clauses
from playbook.loader import default_policy, policy_with


def test_no_clause_is_left_with_a_blank_to_fill():
    assert [clause for clause, text in clauses(default_policy()).items() if "{" in text] == []


def test_a_changed_number_changes_every_clause_that_gives_it():
    texts = clauses(policy_with({"triage": {"max_attempts": 5}}))
    assert "failed 5 times" in texts["R3"]
    assert "after 5 unless" in texts["V5"]


def test_a_row_spells_out_its_silence_and_its_tiers():
    text = clauses(default_policy())["R7"]
    assert "with no answer in 48 hours, RETURN_TO_SENDER" in text
    assert "For VIP: with no answer in 72 hours, a person decides" in text


def test_a_trigger_that_is_off_says_so():
    assert clauses(policy_with({"triggers": {"standard_history": {"enabled": False}}}))["E4"].endswith("(Turned off.)")


def test_citations_follow_their_own_clause_and_no_other():
    cited = [{"source": "ours.pdf", "page": 3, "text": "Trace\nit."}, {"source": "memo.md", "text": "Use {form}."}]
    plain, texts = clauses(default_policy()), clauses(policy_with({"citations": {"lost": cited}}))
    assert texts == plain | {"R19": plain["R19"] + ' ours.pdf, page 3: "Trace it." memo.md: "Use {form}."'}
