"""Stray numbers, columns and lines are each accounted for, and change no claim of a right table."""

import random
from collections import Counter
from decimal import Decimal

from oddsaudit.claims.table import audit_claims
from tests.reading.tables import aligned, markdown, separated, workbook
from tests.reading.test_dialects import draw_table

HEADERS = ["Comebacks", "Seconds", "Luck", "Run", "Score (%)", "Best streak", "Delta", "z", ""]
LINES = [
    "We expected {} here.",
    "The dealer wins {} of the time with 3 players.",
    "With 7 players, the first one wins {} on average.",
    "Checked by Ann: {}",
    "* {} after rounding",
    "{}",
]
ROW_NAMES = ["Total", "Mean", "Luck", "see below"]


def stray_number(rng):
    """With more digits than any number of the table, so that it is told from them."""
    digits = rng.randint(10_001, 99_999)
    return rng.choice(
        [f"0.{digits}7", f"{rng.randint(1, 99)}.{digits}%", f"-3.{digits}", f"{digits}"]
    )


def with_strays(table, rng):
    """The table with its strays, where a line of text is a row of one cell, and those numbers."""
    table, strays = [list(row) for row in table], []

    def stray():
        strays.append(stray_number(rng))
        return strays[-1]

    for header in rng.sample(HEADERS, rng.randint(0, 2)):
        at = rng.randint(not header, len(table[0]))
        for row in table:
            row.insert(at, header if row is table[0] else stray() if rng.random() < 0.7 else "")
    width = len(table[0])
    if rng.random() < 0.4:
        rng.choice(table[1:]).append(stray())
    if rng.random() < 0.4:
        is_key = [name in KEYS for name in table[0]]
        row = [rng.choice(ROW_NAMES) if key else stray() for key in is_key]
        table.insert(rng.randint(2, len(table)), row[:width])
    for line in rng.sample(LINES, rng.randint(0, 3)):
        table.insert(rng.randint(0, len(table)), [line.format(stray())])
    return table, strays


KEYS = ("Cards", "No. of cards", "Pairs", "Players", "# players")


def saved(table, rng):
    form = rng.choice([",", ";", "\t", "markdown", "aligned", "xlsx"])
    if form == "xlsx":
        return workbook(Results=table)
    if form in ",;\t":
        return separated(table, form)
    first = next(n for n, row in enumerate(table) if len(row) > 1)
    titles = "".join(f"{row[0]}\n" for row in table[:first])
    if form == "markdown":
        return titles + markdown(table[first:])
    return titles + aligned(table[first:]).replace("\n" + " " * 24, "\n" + " " * 23 + "-")


def meanings(reading):
    return [(c.case, c.key, c.level, c.summary, c.printed, c.trials) for c in reading.claims]


def test_every_stray_is_listed_and_no_right_number_is_refuted(read):
    claims, count = [], 0
    for seed in range(300):
        rng = random.Random(seed)
        header, rows, _ = draw_table(rng)
        table = [
            header,
            *([f"{x:f}" if isinstance(x, Decimal) else x for x in row] for row in rows),
        ]
        changed, strays = with_strays(table, rng)
        reading = read(saved(changed, rng))
        assert meanings(reading) == meanings(read(separated(table, ","))), seed
        assert Counter(number.printed for number in reading.unchecked) == Counter(strays), seed
        claims += reading.claims
        count += len(strays)
    assert count > 1000
    assert set(audit_claims(claims).table["verdict"]) == {"confirmed"}


def test_a_number_in_a_header_that_is_no_part_of_a_name_is_listed(read):
    reading = read("Ours,Ann got 55.1%\nCards,Dealer wins\n9,54.3%")
    assert (len(reading.claims), [n.printed for n in reading.unchecked]) == (1, ["55.1%"])
