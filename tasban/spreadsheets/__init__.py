"""A user's workbook or text file as rows of cells, within limits of time and memory."""

from tasban.spreadsheets.delimited import delimited_rows, lines_of
from tasban.spreadsheets.reading import Spreadsheet, read_spreadsheet
from tasban.spreadsheets.sheet import UNSAVED, Rows, Sheet, letter, spans

__all__ = [
    "UNSAVED",
    "Rows",
    "Sheet",
    "Spreadsheet",
    "delimited_rows",
    "letter",
    "lines_of",
    "read_spreadsheet",
    "spans",
]
