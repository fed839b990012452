import pytest

from mealplanner.tabular import Limits, Source, TableError, open_table


def test_a_row_that_quotation_marks_keep_open_is_not_read_to_the_end_of_the_file():
    content = b"a,b\n" + b"1,2\n" * 60 + b'"x\ny",' * 5000
    table = open_table(Source.of_bytes("rows.csv", content), limits=Limits(line_chars=100))
    with pytest.raises(TableError, match="the row is over 400 characters"):
        list(table)
