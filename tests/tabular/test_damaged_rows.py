"""One bad row costs that row alone, and is named where a spreadsheet shows it."""

import pytest
from support.recipe_files import workbook_of

from mealplanner.tabular import Column, Limits, Source, TableError, open_sheets, open_table

COLUMNS = [Column("title"), Column("lines"), Column("serves")]
HEADER = "title,lines,serves\n"
LIMIT = 200
PLAIN, QUOTED, MULTILINE = "{},rice|onion,2\n", '{},"rice, onion",2\n', '{},"rice\nonion",2\n'


def read(content):
    source = Source.of_bytes("a.csv", content.encode() if isinstance(content, str) else content)
    (sheet,) = open_sheets(source, Limits(line_chars=LIMIT))
    errors = []
    rows = [(number, cells[0]) for number, cells in sheet.table(COLUMNS).rows(errors.append)]
    return rows, [(error.line, error.reason) for error in errors]


@pytest.mark.parametrize("good", [PLAIN, QUOTED, MULTILINE])
@pytest.mark.parametrize("before", [0, 2])
@pytest.mark.parametrize("after", [0, 3, 60])
@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        ('Bad,"rice|onion,2\n', "never closed"),
        ('"Bad,rice|onion,2\n', "never closed"),
        ('Bad,"rice\nonion\nsalt,2\n', "never closed"),
        ('"Bad","rice,"2"\n', "never closed"),
        (f"Bad,{'x' * 5000},2\n", "over the limit of 200"),
        ('Bad,"rice\n' + "x" * 5000 + '\nsalt",2\n', "over the limit of 200"),
        ('Bad,"' + "x," * 5000 + '\nsalt","2\n3"\n', "over the limit of 200"),
        ('Bad,"' + 'stir, wait, ""go""\n' * 100 + '",2\n', "over the limit of 200"),
    ],
    ids=range(8),
)
def test_a_bad_row_costs_that_row_alone(bad, reason, before, after, good):
    titles = [f"Dish {number}" for number in range(before + 1 + after)]
    rows, errors = read(
        HEADER + "".join(bad if at == before else good.format(t) for at, t in enumerate(titles))
    )
    assert rows == [(at + 2, title) for at, title in enumerate(titles) if at != before]
    assert [(number, reason in said) for number, said in errors] == [(before + 2, True)]


def test_the_lines_that_an_unclosed_quote_costs_are_named():
    _, errors = read(HEADER + 'A,rice,2\nBad,"rice\nonion\nsalt,2\nB,rice,2\n')
    assert errors == [(3, "a quotation mark is never closed, so lines 3 to 5 of the text were not read.")]


def test_quotes_that_only_look_odd_are_text():
    rows, errors = read(HEADER + 'A,9" pan,2\n"B" cake,rice,2\nC, "rice\nsalt" ,2\nD,8" tin\n')
    assert ([title for _, title in rows], errors) == (["A", "B cake", "C", "D"], [])


def test_a_file_of_nothing_but_open_quotes_is_given_up_in_words():
    with pytest.raises(TableError, match=r"nothing from line \d+ on was read"):
        read(HEADER + "A,rice,2\n" + 'x","y\n' * 3000)


@pytest.mark.parametrize("form", ["A,{},2", 'A,"x\n{}",2'])
@pytest.mark.parametrize("end", ["", "\n", "\r\n"])
def test_the_limit_of_a_row_is_exact(form, end):
    fill = "x" * (LIMIT - len(form) + 2)
    assert read(HEADER + form.format(fill) + end) == ([(2, "A")], [])
    assert read(HEADER + form.format(fill + "x") + end)[0] == []


def test_an_overlong_row_of_a_workbook_costs_that_row_alone():
    rows = [["title", "lines", "serves"], ["A", "x" * LIMIT, 2], [], ["B", "x" * (LIMIT - 2), 2]]
    assert read(workbook_of({"Mains": rows})) == (
        [(4, "B")],
        [(2, "the row is over the limit of 200 characters.")],
    )


def test_a_sep_line_is_no_row():
    assert read("sep=;\ntitle;lines;serves\n\nA;rice;2\n")[0] == [(3, "A")]


def test_one_table_is_not_taken_from_the_first_of_two_sheets_alike():
    rows = [["title", "lines", "serves"], ["A", "rice", 2]]
    with pytest.raises(TableError, match="the sheets 'May' and 'June' have the same columns"):
        open_table(Source.of_bytes("a.xlsx", workbook_of({"May": rows, "June": rows})), COLUMNS)
