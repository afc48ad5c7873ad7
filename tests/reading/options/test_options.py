"""--column, --seats and shares mean the same wherever they are given."""

import io
import shlex
from fractions import Fraction

import pytest

import oddsaudit
from oddsaudit.base.errors import InputError
from oddsaudit.reading.options.columns import StatedColumns, column_advice
from oddsaudit.reading.options.seats import SeatNames
from oddsaudit.reading.options.shares import parse_share


@pytest.mark.parametrize(
    ("stated", "headers", "meanings"),
    [
        ({"game len": "spins"}, ["who", "Game_Len"], [None, "spins"]),
        ({"x_": "spins"}, ["x", "x_"], [None, "spins"]),
        ({2: "spins"}, ["who", "len"], [None, "spins"]),
        ({"1": "players", "3": "spins"}, ["", "", ""], ["players", None, "spins"]),
        ({"2": "spins"}, ["2", "3"], ["spins", None]),
        ({"2": "spins", "len": "ignore"}, ["who", "len"], [None, "ignore"]),
    ],
)
def test_a_column_goes_by_its_header_or_else_by_its_position(stated, headers, meanings):
    assert StatedColumns(stated).of_row(headers) == meanings


def test_a_name_that_no_table_had_is_remarked_on():
    columns = StatedColumns({"len": "spins", "9": "ignore"})
    columns.of_row(["len"])
    assert columns.unused() == ["ignored --column '9', since no header reads so"]


@pytest.mark.parametrize("header", ["len", "Ann's $ won", "Ann's", 'a "b"', "P(n=3)", "", "x" * 99])
def test_the_advised_column_survives_a_shell_and_finds_its_header(header):
    _, word = shlex.split(column_advice(header, "spins", position=2))
    name, _, meaning = word.rpartition("=")
    assert StatedColumns({name: meaning}).of_row(["who", header]) == [None, "spins"]


def test_seats_are_numbered_in_the_order_given():
    seats = SeatNames("Red, A,Mary Ann,0")
    texts = "red", "Player A", "mary  ann", "0", "Gold"
    assert [seats.seat(text) for text in texts] == [1, 2, 3, 4, None]
    assert seats.numbered("red_wins") == "seat 1_wins"
    assert seats.numbered("Chance of a win for Player A") == "Chance of a win for seat 2"
    assert seats.numbered("hundred 0") == "hundred 0"


@pytest.mark.parametrize("given", ["", "Red,,Blue", "Red,red", 4])
def test_seats_need_different_names(given):
    with pytest.raises(InputError, match="--seats takes"):
        SeatNames(given)


@pytest.mark.parametrize("given", ["0.02", "2%", "2 %", 0.02, "2e-2", Fraction(1, 50)])
def test_a_share_is_written_plainly_or_in_percent(given):
    assert parse_share(given) == Fraction(1, 50)


@pytest.mark.parametrize("given", ["2", "-1%", "nan", "two", "", True])
def test_what_is_no_share_is_refused(given):
    with pytest.raises(ValueError, match="from 0% to 100%, such as 2%"):
        parse_share(given)


def test_audit_takes_the_options_by_name_in_python():
    text = "Al takes it 0.5714291 of the time\nBo takes it 0.4285714 of the time\n"
    options = {"pattern": "{who} takes it {p} of", "columns": {"who": "seat", 2: "takes_pot"}}

    def verdicts(**more):
        given = {"game": "dreidel", "players": 2, "seats": ["Al", "Bo"], **options, **more}
        return list(oddsaudit.audit(io.StringIO(text), **given)["verdict"])

    assert verdicts() == ["refuted", "confirmed"]
    assert verdicts(tolerance=1e-5) == ["confirmed", "confirmed"]
    with pytest.raises(InputError, match="not both"):
        verdicts(patterns=["{p}"])
