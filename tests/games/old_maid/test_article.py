import pytest

from oddsaudit.games.old_maid.article import statements, worked


@pytest.fixture
def few_decks(monkeypatch):
    monkeypatch.setattr(statements, "_DECKS", range(13))


def checked():
    return {statement.name: statement for statement in statements.check_statements()}


def test_all_holds_up_to_300_pairs_but_that_odd_counts_are_always_better():
    found = checked()
    odd = found.pop("odd_is_better")
    assert {statement.verdict for statement in found.values()} == {"holds"}
    assert found["sums"].checked == "0 to 300 pairs"
    assert odd.verdict == "holds_in_part"
    assert list(odd.counterexamples) == [
        "1 against 0 pairs: 2/3 and 1",
        "3 against 2 pairs: 3/5 and 3/5",
    ]


def test_a_misprinted_worked_sum_fails(few_decks, monkeypatch, tmp_path):
    misprinted = tmp_path / "sums.csv"
    misprinted.write_text(worked.WORKED_SUMS.read_text().replace("5,1,4,10,1/3", "5,1,3,10,1/2"))
    monkeypatch.setattr(worked, "WORKED_SUMS", misprinted)
    found = checked()
    assert [name for name in found if found[name].verdict == "fails"] == ["worked_5", "deals"]
    assert "dealer_wins with 1 pairs left is 1/3, not 1/2" in found["worked_5"].counterexamples
