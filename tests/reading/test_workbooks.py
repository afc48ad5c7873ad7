"""In a workbook the claim is what the cell shows."""

import datetime
import io
import re
import zipfile

import pytest

from tests.reading.tables import brief, workbook

HEADER = ["cards", "dealer wins"]


def edited(content, pattern, replacement):
    """The workbook with its sheets' XML changed, as another program would have written it."""
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(stream, "w") as new:
        for name in old.namelist():
            part = old.read(name)
            if "worksheets/" in name:
                part, count = re.subn(pattern, replacement, part)
                assert count
            new.writestr(name, part)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (19 / 35, "0.0%", "54.3%"),
        (19 / 35, "0%", "54%"),
        (0.6, "0.00\\ %", "60.00%"),
        (0.6, "0.000", "0.600"),
        (0.125, "0.00", "0.13"),
        (0.6, "0.0##", "0.6"),
        (0.6, "#,##0.00_);[Red](#,##0.00)", "0.60"),
        (-0.25, "0.000;(0.0)", "-0.3"),
        (54.28, '0.0" %"', "54.3%"),
        (0.543, "General", "0.543"),
        (54.3 - 54, "General", "0.3"),
        (1.2e-7, "General", "0.00000012"),
        (0.000012, "0.00E+00", "1.20E-05"),
        (19 / 35, "# ??/??", "19/35"),
        (0.0543, "##0.0E+0", "54.3E-03"),
        (1.84, '"1 in "0.0', "1 in 1.8"),
        (0.6, '"<"0.0', "<0.6"),
        (0.75, "# ?/8", "3/4"),
        ("54,3 %", "@", "54,3 %"),
        ("0.543", '_("$"* 0.00_);_("$"* \\(0.00\\);_("$"* "-"??_);_(@_)', "0.543"),
        *(
            (0.543, money, "0.54")
            for money in ("₪0.00", "0.00 zł", "kr. 0.00", "0.00 kr.", "R$ #,##0.00")
        ),
        (0.543, "#,##0.00\\ [$₪-40D];\\-#,##0.00\\ [$₪-40D]", "0.54"),
        (0.543, '_-[$¥-411]* #,##0.0_-;-[$¥-411]* #,##0.0_-;_-[$¥-411]* "-"?_-;_-@_-', "0.5"),
    ],
)
def test_the_number_format_gives_the_printed_digits(read, value, number_format, text):
    (claim,) = read(workbook(Odds=[HEADER, [9, (value, number_format)]])).claims
    assert (claim.printed.text, claim.place) == (text, "sheet Odds, cell B2")


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        (datetime.date(2024, 3, 5), "holds the date or time 2024-03-05; if a spreadsheet made it"),
        ("#DIV/0!", "shows the error #DIV/0!"),
        ("=19/35", "a formula without a saved result"),
        ((19 / 35, "# ?/?"), "shows 5/9 but holds 0.542857"),
        (True, "'True' is not a number"),
    ],
)
def test_a_cell_without_a_usable_number_is_refused(refusal, cell, cause):
    message = refusal(workbook(Odds=[HEADER, [9, cell]]))
    assert message.startswith("t.csv, sheet Odds, cell B2: ")
    assert cause in message


def test_a_formula_gives_its_saved_result(read):
    content = workbook(Odds=[HEADER, [9, ("=19/35", "0.0%")]])
    saved = edited(content, rb"<v ?/>|<v></v>", b"<v>0.54285714285714282</v>")
    assert brief(read(saved)) == ["old_maid pairs=4 dealer_wins 0.543"]


def test_parameters_and_trials_are_not_rounded_by_their_format(read):
    rows = [["players", "ante", "spins", "trials"], [2, (0.25, "0.0"), 4, (1234567, "0.0E+00")]]
    (claim,) = read(workbook(Odds=rows)).claims
    assert (claim.case.label, claim.trials) == ("players=2 ante=0.25", 1234567)


def test_every_sheet_is_read_or_named(read):
    reading = read(
        workbook(
            About=[["Made by Ann"]],
            Maid=[[], [None, *HEADER], [None, 9, 0.543]],
            Empty=[],
            **{"3 players": [["seat", "winnings"], [1, 1.361]]},
        )
    )
    assert brief(reading) == [
        "old_maid pairs=4 dealer_wins 0.543",
        "dreidel players=3 winnings[1] 1.361",
    ]
    assert any("sheet About" in remark and "skipped" in remark for remark in reading.remarks)


def test_rows_beyond_the_size_that_a_sheet_declares_are_read(read):
    content = workbook(Odds=[HEADER, [9, 0.543], [11, 0.558]])
    assert len(read(edited(content, b'ref="A1:B3"', b'ref="A1:B2"')).claims) == 2


def test_a_damaged_workbook_is_refused(refusal):
    content = workbook(Odds=[HEADER, [9, 0.543]])
    assert "damaged" in refusal(content[:-200])
    assert "damaged" in refusal(edited(content, b"</sheetData>", b""))
