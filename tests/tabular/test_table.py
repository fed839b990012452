import csv
import io
from datetime import UTC, datetime

import openpyxl
import pytest

from mealplanner.tabular import Column, Limits, Source, TableError, decode, open_table, split_list, write_csv

COLUMNS = [Column("dish_name", ("title",)), Column("grams"), Column("note", required=False)]
CLEAN = "dish_name,grams\nCrème brûlée,120\nSoup,300\n"
RUSSIAN = (
    "Нарежьте свёклу и морковь, обжарьте их на масле и переложите в кастрюлю.\n"
    "Добавьте капусту, картофель и соль. Варите полчаса, подавайте со сметаной.\n"
)
ROWS = [("Crème brûlée", "120", ""), ("Soup", "300", "")]


def table(content, columns=COLUMNS, **options):
    content = content.encode() if isinstance(content, str) else content
    return open_table(Source.of_bytes("dishes.csv", content), columns, **options)


def cells(content, **options):
    return [row for _, row in table(content, **options)]


@pytest.mark.parametrize(
    "saved",
    [
        *(
            CLEAN.encode(name)
            for name in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252", "mac_roman")
        ),
        *(CLEAN.replace(",", separator) for separator in (";", "\t", "|", ", ", " ,")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\n\n", ",\n", "\n,,\n")),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Dishes, by weight\nExported: today\n\n" + CLEAN,
        "```csv\n" + CLEAN + "```\n",
        CLEAN.replace("dish_name,grams", "Dish Name ,GRAMS (g)"),
        CLEAN.replace("dish_name", "Title"),
        CLEAN.replace("grams\n", "grams\n,(g)\n"),
        CLEAN.replace("Soup", "dish_name,grams\nSoup"),
        CLEAN + "Total,420\n",
        "dish_name,grams,\nCrème brûlée,120,0\nSoup,300,1\n",
        "grams,extra,dish_name\n120,x,Crème brûlée\n300,y,Soup",
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(saved):
    assert cells(saved) == ROWS


def test_a_workbook_is_read_from_the_sheet_that_has_the_table():
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    for row in (["Dishes"], [], ["Dish name", "Grams"], ["Crème brûlée", 120.0], ["Soup", 300]):
        sheet.append(row)
    book.save(saved := io.BytesIO())
    assert list(table(saved.getvalue())) == [(4, ROWS[0]), (5, ROWS[1])]


def test_rows_are_numbered_by_their_first_line():
    assert [line for line, _ in table('dish_name,grams\n"a\nb",1\n\nc,2\n')] == [2, 5]


@pytest.mark.parametrize("odd_row", ["", "Total,1", '"a\nb",1', "Stew ,1", "dish_name,grams", "Stew"])
def test_long_plain_files_read_as_they_do_row_by_row(odd_row):
    plain = "".join(f"dish {n},{n}\n" for n in range(12_000))
    body = f"{plain}{odd_row}\n{plain}Total,9\n"
    assert list(table("dish_name,grams\n" + body)) == list(table('"dish_name",grams\n' + body))


def test_column_batches_hold_the_same_rows():
    read = table("dish_name,grams\n" + "Soup,1\n" * 30_000 + '"Stew",2\n')
    batches = (
        zip(lines, zip(*columns, strict=True), strict=True) for lines, columns in read.column_batches()
    )
    assert [row for batch in batches for row in batch] == list(read)


def test_a_dish_named_total_is_kept_when_rows_follow():
    assert [row[0] for row in cells("dish_name,grams\nTotal,1\nSoup,2\n")] == ["Total", "Soup"]


def test_all_columns_are_read_when_none_are_named():
    assert table("A title\n\nWhat;How much\nSoup;1,5\n", columns=()).header == ("What", "How much")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "the file is empty"),
        ("dish_name,weight\na,1\n", "no column is named grams; the header has 'dish_name', 'weight'"),
        (CLEAN + '"Stew,1\nPie,2\n', "line 4: a quotation mark is never closed"),
        (CLEAN + "Stew,1,5\n", "line 4: the row has 3 cells"),
        (CLEAN + "St\0ew,1\n", "line 4: there is a NUL byte"),
        (CLEAN + "x" * 3_000_000, "line 4: the line is over"),
        (b"\xd0\xcf\x11\xe0abc", "save it as .xlsx"),
        (b"PK\x03\x04abc", "damaged"),
    ],
    ids=range(8),
)
def test_bad_input_names_the_file_line_and_cause(content, message):
    with pytest.raises(TableError, match=f"^dishes.csv.*{message}"):
        cells(content)


def test_a_file_over_the_limit_is_refused():
    with pytest.raises(TableError, match="the limit is"):
        table(CLEAN, limits=Limits(file_bytes=10))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (RUSSIAN, "cp1251"),
        ("Żurek,500 g kiełbasa|mąka żytnia\n", "cp1250"),
        ("Käse, Öl, Müsli, Crème\n", "cp850"),
    ],
)
def test_other_encodings_are_guessed(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252", "latin-1"])
@pytest.mark.parametrize(
    "text",
    [
        "½ cup,1\n",
        "1¼ cups flour\n¾ cup sugar",
        "1,2,3\n" * 50 + "Crème brûlée,120\n",
        "1 jalapeño\n",
        "180°C, 1 æg",
    ],
    ids=range(5),
)
def test_a_short_western_text_is_not_taken_for_another_language(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_long_file_may_have_its_first_accent_near_its_end(encoding):
    content = ("dish_name,grams\n" + "Onion soup with cheese,300\n" * 20_000 + "Crème brûlée,120\n").encode(
        encoding
    )
    assert cells(content)[-1] == ROWS[0]
    assert decode(content).endswith("Crème brûlée,120\n")


def column(reader, *values):
    read = table("id;v\n" + "".join(f"1;{value}\n" for value in values), [Column("v")])
    parse = getattr(read, reader)("v")
    return [parse(text, line) for line, (text,) in read]


@pytest.mark.parametrize(
    ("values", "numbers"),
    [
        (["12,5", "1.234,5", "1\xa0234,5", "1.234"], [12.5, 1234.5, 1234.5, 1234]),
        (["1,234", "2.5", "1e3", "４"], [1234, 2.5, 1000, 4]),
        (["n/a", "NaN", ""], [None, None, None]),
    ],
)
def test_numbers_take_their_decimal_mark_from_the_column(values, numbers):
    assert column("number_reader", *values) == numbers


@pytest.mark.parametrize("value", ["1.234", "inf", "1e999", "about 4", "1½", "1_0"])
def test_what_is_not_plainly_a_number_is_refused(value):
    with pytest.raises(TableError, match="line 2: v '"):
        column("number_reader", value)


@pytest.mark.parametrize(
    "value",
    ["2024-02-01", "2024/2/1", "1.2.2024", "1 Feb 2024", "February 1st, 2024", "01-Feb-24",
     "45323", "20240201",
     "1706745600", "1706745600000", "2024-02-01T05:30:00+05:30", "31 Jan 2024 7:00 PM -0500"],
)  # fmt: skip
def test_date_spellings(value):
    assert column("time_reader", value) == [datetime(2024, 2, 1, tzinfo=UTC)]


def test_day_or_month_first_is_decided_by_a_later_row():
    assert column("time_reader", "01/02/2024", "25/02/2024")[0].month == 2
    assert column("time_reader", "01/02/2024", "02/25/2024")[0].month == 1


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("01/02/2024", "day first or month first"),
        ("9999-12-31", "between the years"),
        ("2024-02-30", "not a date"),
    ],
)
def test_doubtful_dates_are_refused(value, message):
    with pytest.raises(TableError, match=message):
        column("time_reader", value)


@pytest.mark.parametrize(
    "cell", ['["a, b", "it\'s"]', "['a, b', 'it\\'s']", "a, b | it's", "a, b\nit's", 'c("a, b", "it\'s")']
)
def test_lists_in_a_cell(cell):
    assert split_list(cell) == ["a, b", "it's"]


def test_a_list_that_is_cut_short_is_refused():
    with pytest.raises(ValueError, match="cut short"):
        split_list('["flour", "pean')


def test_written_cells_cannot_be_formulas():
    write_csv(stream := io.StringIO(), ["=a"], [["=1+1", " @x", "+cmd", "-2+3", "\tx", -2.5, None, "a=b"]])
    assert list(csv.reader(io.StringIO(stream.getvalue()))) == [
        ["'=a"],
        ["'=1+1", "' @x", "'+cmd", "'-2+3", "'\tx", "-2.5", "", "a=b"],
    ]
