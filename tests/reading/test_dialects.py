"""A right table stays right in any dialect, and a wrong digit is found in any dialect."""

import csv
import random
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pytest

from oddsaudit.base.errors import InputError
from oddsaudit.claims.table import audit_claims
from oddsaudit.model.registry import parse_case
from oddsaudit.reading.claims.reader import read_claims
from tests.reading.tables import aligned, markdown, separated, workbook

DATA = Path(__file__).parents[1] / "data"
REFERENCE = {
    (row["params"], row["metric"], row["seat"]): Fraction(row["value"])
    for row in csv.DictReader((DATA / "reference_values.csv").read_text("utf-8").splitlines())
}
NAMES = {
    "dealer_wins": ["Dealer wins", "P(dealer wins)", "dealer_wins", "Dealer"],
    "maid_holder_wins": ["Old maid wins", "Holder wins", "maid_holder_wins"],
    "turns": ["Mean turns", "Draws"],
}


def old_maid_table(rng):
    """A header, rows whose numbers are Decimals, and what each number is, in reading order."""
    cases = [p for p, metric, _ in REFERENCE if metric == "dealer_wins" and " " not in p]
    metrics = rng.sample(list(NAMES), rng.randint(1, 3))
    scale = {m: 1 if m == "turns" else rng.choice([1, 100]) for m in metrics}
    in_cards = rng.random() < 0.5
    header = [rng.choice(["Cards", "No. of cards"]) if in_cards else "Pairs"]
    header += [rng.choice(NAMES[m]) + " (%)" * (scale[m] == 100) for m in metrics]
    decimals = rng.choice([1, 2, 4])
    rows, meant = [], []
    for params in rng.sample(cases, 6):
        pairs = int(params.removeprefix("pairs="))
        rows.append([str(2 * pairs + 1 if in_cards else pairs)])
        for metric in metrics:
            rows[-1].append(rounded(REFERENCE[params, metric, ""] * scale[metric], decimals))
            meant.append((parse_case("old_maid", params), (metric, None), scale[metric]))
    if rng.random() < 0.5:
        return header * 2, [a + b for a, b in zip(rows[::2], rows[1::2], strict=True)], meant
    return header, rows, meant


def dreidel_table(rng):
    word = rng.choice(["Player", "Seat", "Winnings of player"])
    header = [rng.choice(["Players", "# players"]), *(f"{word} {k}" for k in range(1, 6))]
    rows, meant = [], []
    for players in range(2, 6):
        params, seats = f"players={players}", range(1, players + 1)
        numbers = [rounded(REFERENCE[params, "winnings", str(seat)], 3) for seat in seats]
        rows.append([str(players), *numbers, *[""] * (5 - players)])
        meant += [(parse_case("dreidel", params), ("winnings", seat), 1) for seat in seats]
    return header, rows, meant


def rounded(value, decimals):
    return Decimal(round(value * 10**decimals)).scaleb(-decimals)


def numbers_in(rows):
    return [(row, n) for row in rows for n, cell in enumerate(row) if isinstance(cell, Decimal)]


def saved(header, rows, rng):
    """The table's bytes in a dialect drawn at random."""
    form = rng.choice([",", ";", "\t", "markdown", "aligned", "xlsx"])
    mark = rng.choice(".,")
    recase = rng.choice([str, str.upper, str.lower, str.title])
    pads = [""] if form == "aligned" else ["", "", " ", "\u00a0"]
    signs = rng.random() < 0.5  # in the cells, and not in the header
    percent = ["%" in name and signs for name in header]
    header = [recase(name.removesuffix(" (%)") if signs else name) for name in header]

    def written(cell, with_sign):
        if not isinstance(cell, Decimal):
            return rng.choice(pads) + (cell or rng.choice(["", "–"])) + rng.choice(pads)
        if form == "xlsx":
            digits = "0." + "0" * -cell.as_tuple().exponent
            return (float(cell / 100), digits + "%") if with_sign else (float(cell), digits)
        text = f"{cell:f}".replace(".", mark) + rng.choice(["%", " %", "\u00a0%"]) * with_sign
        return rng.choice(pads) + text + rng.choice(pads)

    table = [[name + rng.choice(pads) for name in header]]
    table += [list(map(written, row, percent)) for row in rows]
    if rng.random() < 0.3:
        table = [[*row, "checked" if n else "Remarks"] for n, row in enumerate(table)]
    if rng.random() < 0.3:
        table.insert(rng.randint(2, len(table)), [""] * len(table[0]))
    titles = rng.sample(["Table 2 – résumé", "Results, by Ann; draft", ""], rng.randint(0, 3))
    if form == "xlsx":
        return workbook(Results=[[title] for title in titles] + table)
    if form in ("markdown", "aligned"):
        body = markdown(table) if form == "markdown" else aligned(table)
    else:
        body = separated(table, form, rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
        titles = [f"sep={form}"] * (rng.random() < 0.2) + titles
    text = "".join(f"{title}\n" for title in titles) + body
    encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
    return text.replace("\n", rng.choice(["\n", "\r\n", "\r"])).encode(encoding)


def draw_table(rng):
    return rng.choice([old_maid_table, old_maid_table, dreidel_table])(rng)


def test_every_dialect_gives_the_same_claims(read):
    for seed in range(300):
        rng = random.Random(seed)
        header, rows, meant = draw_table(rng)
        expected = [
            (
                case,
                key,
                Fraction(row[n]) / scale,
                Fraction(10) ** row[n].as_tuple().exponent / scale,
            )
            for (row, n), (case, key, scale) in zip(numbers_in(rows), meant, strict=True)
        ]
        claims = read(saved(header, rows, rng)).claims
        assert [(c.case, c.key, c.printed.value, c.printed.unit) for c in claims] == expected, seed


@pytest.mark.parametrize("seed", range(25))
def test_a_right_table_is_confirmed_and_one_changed_digit_is_refuted(read, seed):
    rng = random.Random(seed)
    header, rows, meant = draw_table(rng)
    verdicts = audit_claims(read(saved(header, rows, rng)).claims).table["verdict"]
    assert list(verdicts) == ["confirmed"] * len(meant)

    # A value on a rounding edge has two right last digits, so the change is by two or more.
    # A chance of 1 must not pass 1, which would put its scale in doubt.
    changed, (row, n) = rng.choice(
        [x for x in enumerate(numbers_in(rows)) if x[1][0][x[1][1]] != 1]
    )
    sign, digits, exponent = row[n].as_tuple()
    place = -rng.randint(1, min(len(digits), -exponent))
    digits = list(digits)
    digits[place] = rng.choice([d for d in range(10) if abs(d - digits[place]) > 1])
    row[n] = Decimal((sign, tuple(digits), exponent))
    verdicts = audit_claims(read(saved(header, rows, rng)).claims).table["verdict"]
    assert list(verdicts) == ["refuted" if i == changed else "confirmed" for i in range(len(meant))]


def test_a_mangled_file_is_read_or_refused_but_never_crashes(save):
    rng = random.Random(0)
    pieces = [
        *'",;|\t\n\r =%/-.0*#',
        "cards",
        "seat",
        "level",
        "metric",
        "params",
        "Player 0",
        "\0",
    ]
    outcomes = set()
    for _ in range(300):
        content = bytearray(saved(*draw_table(rng)[:2], rng))
        for _ in range(rng.randint(1, 4)):
            start = rng.randrange(len(content))
            content[start : start + rng.randint(0, 8)] = rng.choice(pieces).encode()
        try:
            outcomes.add(bool(read_claims(save(content)).claims))
        except InputError as error:
            assert all(problem.startswith("t.csv") for problem in error.problems)
            outcomes.add("refused")
    assert outcomes == {True, False, "refused"}
