"""The one reader of tables as people save them, and a CSV writer that is safe to open in a spreadsheet."""

from mealplanner.tabular.errors import TableError
from mealplanner.tabular.header import Column
from mealplanner.tabular.lists import split_list
from mealplanner.tabular.numbers import clean_id, parse_number
from mealplanner.tabular.opening import Sheet, open_sheets, open_table
from mealplanner.tabular.ratings import RatingRow, read_ratings
from mealplanner.tabular.source import Limits, Source
from mealplanner.tabular.table import Table
from mealplanner.tabular.text import decode, printable
from mealplanner.tabular.times import DateOrder, parse_time
from mealplanner.tabular.writer import csv_lines, safe_cell, write_csv

__all__ = [
    "Column",
    "DateOrder",
    "Limits",
    "RatingRow",
    "Sheet",
    "Source",
    "Table",
    "TableError",
    "clean_id",
    "csv_lines",
    "decode",
    "open_sheets",
    "open_table",
    "parse_number",
    "parse_time",
    "printable",
    "read_ratings",
    "safe_cell",
    "split_list",
    "write_csv",
]
