from pathlib import Path

import openpyxl
import pytest

from oddsaudit.base.errors import InputError
from oddsaudit.published import FOLDER
from oddsaudit.reading.spins.reader import read_spins, read_tops

INPUTS = Path(__file__).parents[1] / "data" / "inputs"


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        path = tmp_path / "top.txt"
        path.write_bytes(text.encode(encoding))
        return path

    return save


def counts(source):
    return {top.name: top.counts for top in read_tops(source)}


def test_the_published_tops_are_read_by_face_not_by_position():
    assert counts(FOLDER / "spins.csv") == {
        "old wooden": (302, 109, 255, 134),
        "cheap plastic": (243, 311, 250, 196),
        "Santa": (275, 52, 297, 126),
    }


def test_the_sample_log_is_counted_with_pei_for_shin():
    assert counts(INPUTS / "spin_log.txt") == {"spin_log.txt": (3, 3, 4, 2)}


@pytest.mark.parametrize(
    "text",
    [
        "nun,gimel,hay,shin\n3,1,2,0\n",
        "Our top\n\nPei;Hey;Gimmel;Nun;Total\n0;2;1;3;6\n",
        "n,nun,gimel,hay,shin\n6,3.0,1.0,2.0,0.0\n",
        "נ\tג\tה\tש\n3\t1\t2\t0\n",
        "```csv\nnun,gimel,hay,shin\n3,1,2,0\n```\n",
        "nun gimel hay shin\n3 1 2 0\n",
        "| Nun (nothing) | Gimel (ג) | Hay | Shin/Pei |\n|-|-|-|-|\n| 3 | 1 | 2 | 0 |\n",
        "face,count\nnun,3\ngimel,1\nhay,2\nshin,0\ntotal,6\n",
        "face,n,share\nnun,3,50%\ngimel,1,17%\nhay,2,33%\n",
        "letter,name,count\nנ,nun,3\nג,gimel,1\nה,hay,2\nש,shin,0\n",
        ",face,count\n0,nun,3\n1,gimel,1\n2,hay,2\n3,shin,0\n",
        "nun,3\ngimel,1\nhay,2\nshin,0\n",
        "Nun: 3\nGimel: 1\nHay: 2\nShin: 0\n",
        "      2 hay\n      1 gimel\n      3 nun\n",
        "result\nnun\nnun\nhay\ngimel\nhay\nnun\n",
        "spin,face,who\n1,N,Ada\n2,N,Bo\n3,H,Ada\n4,G,Bo\n5,H,Ada\n6,N,Bo\n",
        "1. nun\n2. nun\n3. hay\n4. gimel\n5. hay\n6. nun\n",
        "nun, nun, hay, gimel\nhay, nun\n",
        "N N H G H N",
        "NNHG\nHN\n",
        "נוּן\nנ׳\n\u200fה\nגִּימֶל\nהא\nן\n",
    ],
)
def test_one_top_is_read_however_it_is_written(saved, text):
    assert counts(saved(text)) == {"top.txt": (3, 1, 2, 0)}


@pytest.mark.parametrize(
    "text",
    [
        "top,nun,gimel,hay,shin\nclay,2,1,0,0\nwood,0,0,1,1\nTotal,2,1,1,1\n",
        ",nun,gimel,hay,shin,note\nclay,2,1,0,0,old\nwood,0,0,1,1,\n",
        "top nun gimel hay shin\nclay 2 1 0 0\nwood 0 0 1 1\n",
        "face,clay,wood,total\nnun,2,0,2\ngimel,1,0,1\nhay,0,1,1\nshin,0,1,1\n",
        "dreidel,clay,wood\nnun,2,0\ngimel,1,0\nhay,0,1\nshin,0,1\n",
        ",clay,wood\nnun,2,0\ngimel,1,0\nhay,0,1\nshin,0,1\n",
        "top,face,count\nclay,nun,2\nclay,gimel,1\nwood,hay,1\nwood,shin,1\n",
        "dreidel,face\nclay,nun\nwood,hay\nclay,gimel\nWood,shin\nCLAY.,nun\n",
        "clay,wood\nnun,hay\nnun,shin\ngimel,\n",
    ],
)
def test_several_tops_are_kept_apart(saved, text):
    assert counts(saved(text)) == {"clay": (2, 1, 0, 0), "wood": (0, 0, 1, 1)}


def test_a_top_may_be_named_like_a_face(saved):
    text = "top,face\nG,nun\nG,hay\nH,shin\n"
    assert counts(saved(text)) == {"G": (1, 0, 1, 0), "H": (0, 0, 0, 1)}


def test_a_top_named_by_its_year_is_no_count(saved):
    text = "top,nun,gimel,hay,shin\n2023,1,2,3,4\n2024,4,3,2,1\n"
    turned = ",2023,2024\nnun,1,4\ngimel,2,3\nhay,3,2\nshin,4,1\n"
    for table in (text, turned):
        assert counts(saved(table)) == {"2023": (1, 2, 3, 4), "2024": (4, 3, 2, 1)}


def test_thousands_marks_and_other_encodings_are_understood(saved):
    text = "nun;gimel;hay;shin\r\n1.234;1,234;1 234;1234\r\n"
    assert counts(saved(text, "utf-16")) == {"top.txt": (1234,) * 4}


def test_each_sheet_of_a_workbook_is_its_own_top(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Hanukkah"])
    for name, rows in {"clay": [["nun", 5], ["gimel", 2]], "wood": [["shin"], ["hay"]]}.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "tops.xlsx")
    assert counts(tmp_path / "tops.xlsx") == {"clay": (5, 2, 0, 0), "wood": (0, 0, 1, 1)}


def test_whatever_is_ignored_or_assumed_is_said(saved):
    text = "Our top\nface,count,who\nnun,3,Ada\nhay,2,Bo\nshin,1,Bo\n"
    remarks = " ".join(read_spins(saved(text)).remarks)
    for words in ("line 1: ignored 'Our top'", "column 'who'", "gimel, taken as 0"):
        assert words in remarks


@pytest.mark.parametrize(
    ("text", "problems"),
    [
        ("nun\nbet\nhay\nshim\n", ["line 2, column 1 (and 1 more like it): 'bet' is not a face"]),
        ("gimle\nnun\nhay\n", ["line 1, column 1: 'gimle' is not a face"]),
        ("face,count\nbet,9\nhay,2\nshin,3\n", ["line 2, column 1: 'bet' is not a face"]),
        ("bet,9\nhay,2\nshin,3\n", ["line 1, column 1: 'bet' is not a face"]),
        ("face\nbet\nhay\nhay\n", ["line 2, column 1: 'bet' is not a face"]),
        ("nun,hay,gimle\nnun,hay\n", ["line 1, column 3"]),
        ("nun,gimel,hay,shin\n-1,2.5,,25%\n", ["column 1 (and 2 more", "write 0"]),
        ("nun,gimel,hay,shin\n1,234,5,6,7\n", ["more cells than the header"]),
        ("face,count\nnun,1,234\nhay,900\n", ["more cells than the header"]),
        ("nun,hay,shin\n1,2,3\n", ["no column for gimel"]),
        ("nun,gimel,hay,shin,pei\n1,2,3,4,5\n", ["shin has two columns"]),
        ("top,nun,gimel,hay,shin\na,1,2,3,4\na,1,2,3,4\n", ["'a' has two rows"]),
        ("face,count\nnun,1\nhay,2\nnun,3\n", ["line 4, column 1: 'nun' has a count already"]),
        ("face,share\nnun,0.3\ngimel,0.2\nhay,0.25\nshin,0.25\n", ["counts are needed"]),
        ("nun,30%\ngimel,20%\nhay,25%\nshin,25%\n", ["counts are needed"]),
        ("nun,gimel,hay,shin\n", ["counts are needed"]),
        ("1 gimel\n2 hay\n3 nun\n", ["counts are needed"]),
        ("face,count\nnun,\ngimel,\nhay,\nshin,\n", ["(and 3 more like it): a count is missing"]),
        ("nun,gimel,hay,shin\n0,0,0,0\n", ["has no spins"]),
        ("pairs,dealer wins\n2,60%\n", ["no spins found"]),
    ],
)
def test_what_is_wrong_is_refused_with_every_cause(saved, text, problems):
    with pytest.raises(InputError) as refusal:
        read_tops(saved(text))
    assert len(refusal.value.problems) == len(problems)
    for words, problem in zip(problems, refusal.value.problems, strict=True):
        assert words in problem


def test_too_many_tops_are_refused(saved):
    with pytest.raises(InputError, match="limit of 1,000 tops"):
        read_tops(saved("nun,gimel,hay,shin\n" + "1,2,3,4\n" * 1001))
