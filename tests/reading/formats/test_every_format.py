"""A right table is confirmed in every format and any way round; a changed digit is refuted."""

import io
import random
from functools import cache

import docx
import lxml.html
import pandas as pd
import pytest
import weasyprint

import oddsaudit

RULED = "table {border-collapse: collapse} td, th {border: 1px solid; padding: 2px 6px}"


@cache
def exact(game, metric, seat=None, **params):
    table = oddsaudit.exact(game, **params)
    rows = table[(table["metric"] == metric) & table["level"].isna()]
    return rows["value"].iloc[(seat or 1) - 1]


def old_maid(chance):
    names = {"dealer wins": "dealer_wins", "maid holder wins": "maid_holder_wins", "turns": "turns"}
    cards = sorted(chance.sample(range(5, 20, 2), 3))
    values = {(n, name): exact("old_maid", names[name], cards=n) for n in cards for name in names}
    return pd.Series(values).rename_axis(["cards", "metric"])


def dreidel(chance):
    values = {
        (players, penalty, seat): exact(
            "dreidel", "winnings", seat, players=players, penalty=penalty
        )
        for players in sorted(chance.sample(range(2, 5), 2))
        for penalty in (1, 2)
        for seat in range(1, players + 1)
    }
    return pd.Series(values).rename_axis(["players", "penalty", "seat"])


def by_seat(numbers):
    return (
        numbers.unstack("seat").rename(columns="Seat {} winnings".format).rename_axis(columns=None)
    )


def by_players_and_seat(numbers):
    table = numbers.unstack(["players", "seat"]).rename_axis(columns=[None, None])
    table = table.rename(columns="{} players".format, level=0)
    return table.rename(columns="Seat {} winnings".format, level=1)


LAYOUTS = {
    "long": (old_maid, lambda numbers: numbers.rename("value").reset_index()),
    "wide": (old_maid, lambda numbers: numbers.unstack().rename_axis(columns=None).reset_index()),
    "transposed": (
        old_maid,
        lambda numbers: (
            numbers.unstack("cards").rename_axis(index="cards", columns=None).reset_index()
        ),
    ),
    "merged rows": (dreidel, lambda numbers: numbers.to_frame("winnings")),
    "triangle": (dreidel, by_seat),
    "seats down": (dreidel, lambda numbers: by_seat(numbers).T),
    "two header rows": (dreidel, by_players_and_seat),
}


def has_index(frame):
    return not isinstance(frame.index, pd.RangeIndex)


def as_html(frame):
    return frame.to_html(index=has_index(frame), na_rep="", border=0)


def as_sheet(frame, engine):
    frame.to_excel(stream := io.BytesIO(), index=has_index(frame), engine=engine)
    return stream.getvalue()


def as_word(frame):
    rows = list(lxml.html.fromstring(as_html(frame)).iter("tr"))
    document = docx.Document()
    table = document.add_table(len(rows), sum(int(cell.get("colspan", 1)) for cell in rows[0]))
    taken = set()
    for line, row in enumerate(rows):
        for cell in row:
            column = next(n for n in range(99) if (line, n) not in taken)
            down, across = (range(int(cell.get(span, 1))) for span in ("rowspan", "colspan"))
            taken |= {(line + n, column + m) for n in down for m in across}
            corner = table.cell(line + down[-1], column + across[-1])
            table.cell(line, column).merge(corner).text = cell.text or ""
    document.save(stream := io.BytesIO())
    return stream.getvalue()


def as_pdf(frame, style):
    page = f"<style>@page {{size: A3 landscape}} {style}</style><p>Our results follow.</p>"
    return weasyprint.HTML(string=page + as_html(frame)).write_pdf()


def as_json(frame):
    if frame.columns.name or frame.columns.nlevels > 1:  # records have no header of this kind
        frame = (
            frame.T
            if all(frame.columns.names)
            else frame.set_axis(frame.columns.map(" ".join), axis=1)
        )
    return frame.reset_index(drop=not has_index(frame)).to_json(orient="records")


FORMATS = {
    "csv": lambda frame: frame.to_csv(index=has_index(frame)),
    "html": as_html,
    "latex": lambda frame: frame.to_latex(index=has_index(frame), na_rep="", float_format="%.4f"),
    "json": as_json,
    "xlsx": lambda frame: as_sheet(frame, "openpyxl"),
    "ods": lambda frame: as_sheet(frame, "odf"),
    "docx": as_word,
    "ruled pdf": lambda frame: as_pdf(frame, RULED),
    "unruled pdf": lambda frame: as_pdf(frame, "td, th {padding: 2px 6px}"),
    "frame": lambda frame: frame,
}


def audited(saved):
    if not isinstance(saved, pd.DataFrame):
        saved = io.StringIO(saved) if isinstance(saved, str) else io.BytesIO(saved)
    table = oddsaudit.audit(saved)
    assert not table.attrs["unchecked"]
    return table


def with_a_digit_changed(number, chance):
    digits = list(f"{number:.4f}")
    place = chance.randint(-4, -1)
    digits[place] = chance.choice("123456789".replace(digits[place], ""))
    return float("".join(digits))


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("form", FORMATS)
def test_a_right_table_is_confirmed_and_only_a_changed_number_refuted(form, layout):
    chance = random.Random(f"{form} {layout}")
    draw, lay_out = LAYOUTS[layout]
    numbers = draw(chance).round(4)
    table = audited(FORMATS[form](lay_out(numbers)))
    assert list(table["verdict"]) == ["confirmed"] * len(numbers)

    place = chance.randrange(len(numbers))
    right = numbers.iloc[place]
    numbers.iloc[place] = wrong = with_a_digit_changed(right, chance)
    table = audited(FORMATS[form](lay_out(numbers)))
    (refuted,) = table[table["verdict"] != "confirmed"].itertuples()
    assert (refuted.verdict, float(refuted.printed), len(table)) == ("refuted", wrong, len(numbers))
    assert refuted.exact == pytest.approx(right, abs=5e-5)
