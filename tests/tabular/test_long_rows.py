import pytest

from mealplanner.tabular import Limits, Source, TableError, open_table


def test_a_row_that_quotation_marks_keep_open_is_bounded():
    content = b"a,b\n" + b"1,2\n" * 60 + b'"x\ny",' * 5000
    table = open_table(Source.of_bytes("rows.csv", content), limits=Limits(line_chars=100))
    with pytest.raises(TableError, match="line 62: the line is over the limit of 100"):
        list(table)
