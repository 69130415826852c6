"""Small files that ask for much time or memory. The tests and the benchmark share them."""

import io
import struct
import zipfile

_LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
SHEET = "xl/worksheets/sheet1.xml"
THROW = "<c><v>556123</v></c>"
ROW = f"<row>{THROW}</row>"


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(out := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def _links(*links):
    tags = (
        f'<Relationship Id="{n}" Type="{_LINKS}/{kind}" Target="{to}"/>' for n, kind, to in links
    )
    return f'<Relationships xmlns="{_PACKAGE}/relationships">{"".join(tags)}</Relationships>'


def parts(rows=ROW, strings="", styles="", sheets=1, before=""):
    """The files of a workbook, from the XML within each. All its sheets name the same file."""
    named = "".join(f'<sheet name="S{n}" sheetId="{n + 1}" r:id="a"/>' for n in range(sheets))
    return {
        "[Content_Types].xml": f'<Types xmlns="{_PACKAGE}/content-types">'
        f'<Override PartName="/xl/workbook.xml" ContentType="{_TYPE}.sheet.main+xml"/>'
        f'<Override PartName="/xl/sharedStrings.xml" ContentType="{_TYPE}.sharedStrings+xml"/>'
        "</Types>",
        "_rels/.rels": _links(("a", "officeDocument", "xl/workbook.xml")),
        "xl/_rels/workbook.xml.rels": _links(
            ("a", "worksheet", f"/{SHEET}"),
            ("b", "sharedStrings", "sharedStrings.xml"),
            ("c", "styles", "styles.xml"),
        ),
        "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_LINKS}">'
        f"<sheets>{named}</sheets></workbook>",
        "xl/sharedStrings.xml": f"<sst {_MAIN}>{strings}</sst>",
        "xl/styles.xml": f"<styleSheet {_MAIN}>{styles}</styleSheet>",
        SHEET: f"{before}<worksheet {_MAIN}><sheetData>{rows}</sheetData></worksheet>",
    }


def xlsx(*arguments, **named):
    return zipped(parts(*arguments, **named))


def understated(content, size=1000):
    """The same zip, whose list of files says that the last one unpacks to this size."""
    at = content.rindex(b"PK\x01\x02") + 24
    return content[:at] + struct.pack("<I", size) + content[at + 4 :]


def far_cells(rows):
    """Each throw has an empty formatted cell in the last column that Excel has."""
    return xlsx("".join(f'<row>{THROW}<c r="XFD{n}" s="0"/></row>' for n in range(1, rows + 1)))


def row_of(*values):
    return f"<row>{''.join(f'<c><v>{value}</v></c>' for value in values)}</row>"


def many_tallies(rows):
    """Text in which a tally might start in each of 99 columns, a hundred times over."""
    head, faces = ",".join(["count"] * 100), ",".join("1" * 100)
    return (f"{head}\n{faces}\n" * 100 + f"{faces}\n" * rows).encode()


def many_headings(rows):
    """Text in which a tally might start in each of its first 200 rows."""
    return b"5,5,6,1,2,3\n" + b"1,2,3,4,5,6\n" * 199 + b"5,5,6,1,2,3\n" * rows


def entities():
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    return xlsx(row_of("&e9;"), before=f'<!DOCTYPE worksheet [<!ENTITY e0 "5">{levels}]>')


COSTLY = {
    "an empty cell in XFD, 5,000 rows": lambda: far_cells(5000),
    "an empty cell in XFD, 100,000 rows": lambda: far_cells(100_000),
    "100 sheets with a throw in the last row": lambda: xlsx(
        f'<row r="1048576">{THROW}</row>', sheets=100
    ),
    "understated size": lambda: understated(xlsx(" " * 200_000_000)),
    "understated size, bzip2": lambda: understated(
        zipped(parts(" " * 200_000_000), zipfile.ZIP_BZIP2)
    ),
    "a million shared strings": lambda: xlsx(
        strings="".join(f"<si><t>{n}</t></si>" for n in range(1_000_000))
    ),
    "a million styles": lambda: xlsx(styles=f"<cellXfs>{'<xf/>' * 1_000_000}</cellXfs>"),
    "12 million empty cells": lambda: xlsx(f"{ROW}<row>{'<c/>' * 12_000_000}</row>"),
    "one cell of 45 MB": lambda: xlsx(f'<row><c t="str"><v>{"x" * 45_000_000}</v></c></row>{ROW}'),
    "one tag of 45 MB": lambda: xlsx(f'<row a="{"x" * 45_000_000}"/>'),
    "tags 5 million deep": lambda: xlsx("<a>" * 5_000_000 + "</a>" * 5_000_000),
    "a million names of tags": lambda: xlsx("".join(f"<a{n}/>" for n in range(1_000_000))),
    "entities": entities,
    "20,000 sheets": lambda: xlsx(sheets=20_000),
    "100 sheets in doubt": lambda: xlsx(
        row_of(1, 2, 3, 4, 5, 6) + row_of(5, 5, 6, 1, 2, 3), sheets=100
    ),
    "14 million dice": lambda: xlsx(row_of(*[55612344] * 100) * 300, sheets=60),
    "text: a tally in every column": lambda: many_tallies(24_000),
    "text: a tally in every row": lambda: many_headings(99_000),
    "text: one wide row": lambda: b"5,\n" * 99_000 + b"5," * 100,
    "text: a line of spaces": lambda: b" " * 4_900_000 + b"5x",
    "text: lines of spaces": lambda: (b" " * 490_000 + b"5x\n") * 10,
    "text: a line of dashes": lambda: b"5-" * 2_400_000 + b"5",
    "text: lines of words": lambda: (b"ab " * 160_000 + b"\n") * 10 + b"556123",
    "text: 1.6 million lines": lambda: b"ab\n" * 1_600_000,
    "text: 5 million line ends": lambda: b"\r" * 4_900_000 + b"556123",
}
