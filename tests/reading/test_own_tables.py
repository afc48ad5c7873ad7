"""What the product prints, and what pandas saves of it, is read back and found right."""

import io

import pandas as pd
import pytest

import oddsaudit
from oddsaudit.agreement.family import SHAPE_TESTS
from oddsaudit.base.errors import InputError
from oddsaudit.claims.sums import check_sums
from oddsaudit.claims.table import audit_claims
from oddsaudit.model.tables import to_csv
from oddsaudit.reading.claims.own_tables import TESTS_WITHOUT_VALUES
from oddsaudit.stats.batches import BATCH_TESTS
from tests.cli.typing_in import oddsaudit as command

AUDITED = (
    "cards,games,dealer wins,holder wins (%),turns (median),P(turns > 2)\n"
    "5,50,31,26.7,2,1 in 2.5\n3,,,0.0,1,<0.5"
)


def as_workbook(frame):
    stream = io.BytesIO()
    frame.to_excel(stream)
    return stream.getvalue()


SAVED = {
    "csv": pd.DataFrame.to_csv,
    "csv without index": lambda frame: frame.to_csv(index=False),
    "csv read and saved again": lambda frame: pd.read_csv(io.StringIO(frame.to_csv())).to_csv(),
    "decimal commas": lambda frame: frame.to_csv(sep=";", decimal=","),
    "four decimals": lambda frame: frame.to_csv(float_format="%.4f", na_rep="NA"),
    "text": pd.DataFrame.to_string,
    "text without index": lambda frame: frame.to_string(index=False),
    "markdown": pd.DataFrame.to_markdown,
    "html": pd.DataFrame.to_html,
    "latex": lambda frame: frame.to_latex(escape=True),
    "json": lambda frame: frame.to_json(orient="records"),
    "xlsx": as_workbook,
}


@pytest.fixture(scope="module")
def frames():
    exact = oddsaudit.exact("dreidel", players=3, penalty=2).head(12)
    simulated = oddsaudit.simulate("old_maid", pairs=2, first=2, trials=10**4)
    return {"exact": exact, "simulate": simulated, "audit": oddsaudit.audit(io.StringIO(AUDITED))}


def assert_clean(reading):
    assert reading.unchecked == ()
    assert set(audit_claims(reading.claims).table["verdict"]) <= {"confirmed", "within_noise"}


@pytest.mark.parametrize("form", SAVED)
@pytest.mark.parametrize("name", ["exact", "simulate", "audit"])
def test_a_frame_audits_clean_however_pandas_saves_it(read, frames, name, form):
    reading, printed = read(SAVED[form](frames[name])), read(to_csv(frames[name]))
    assert_clean(reading)
    assert [(c.case, c.key, c.level, c.summary, c.trials) for c in reading.claims] == [
        (c.case, c.key, c.level, c.summary, c.trials) for c in printed.claims
    ]
    assert len(reading.claims) >= len(frames[name]) / 2


@pytest.mark.parametrize(
    "words",
    [
        "exact dreidel players=4",
        "exact old_maid cards=51",
        "exact old_maid players=3 pairs=3",
        "exact dreidel_ruin players=3 coins=2",
        "exact dreidel_ruin stacks=2+3 --summary median,sd,q90,above=10,at_most=3",
        "simulate dreidel players=3 --trials 1e5",
        "simulate dreidel_ruin players=2 coins=2 --trials 1e4 --summary median,sd,above=10",
    ],
)
def test_a_commands_csv_audits_clean(read, words):
    assert_clean(read(command(*words.split(), "--format", "csv").out))


@pytest.mark.parametrize("column", ["value", "fraction", "sd", "tail"])
def test_a_wrong_number_in_any_column_of_exact_values_is_refuted(read, frames, column):
    table = frames["exact"].copy()
    table.loc[table[column].first_valid_index(), column] = "1/9" if column == "fraction" else 0.111
    verdicts = audit_claims(read(to_csv(table)).claims).table["verdict"]
    assert list(verdicts).count("refuted") == 1


def test_the_smallest_floats_are_as_right_as_they_can_be(read):
    assert_clean(read("params,metric,level,printed\npairs=3000,pairs_left,492,5e-324"))


def test_a_table_of_sums_holds_no_claim(read):
    sums = check_sums(read("players,seat 1,seat 2\n2,1.143,0.857").claims)
    with pytest.raises(InputError, match="as workings"):
        read(to_csv(sums))


def test_the_tests_without_values_are_known():
    assert set(TESTS_WITHOUT_VALUES) == {*SHAPE_TESTS, *BATCH_TESTS}
