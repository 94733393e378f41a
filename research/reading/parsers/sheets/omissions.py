"""Say what was left out of a sheet."""

from collections.abc import Iterator

from research.messages import counted
from research.reading.parsers.sheets.looks import Looks, cell_name, column_name
from research.reading.tables.grids import Row, filled
from research.reading.text import listed


def omissions(rows: list[Row], looks: Looks, name: str, sheet: str) -> Iterator[str]:
    place = {"name": name, "sheet": sheet}
    if hidden := [str(row + 1) for row in sorted(looks.hidden_rows) if row < len(rows) and filled(rows[row])]:
        yield counted(
            'In %(name)s, sheet "%(sheet)s", %(count)s hidden row was left out (%(which)s).',
            'In %(name)s, sheet "%(sheet)s", %(count)s hidden rows were left out (%(which)s).',
            len(hidden),
            which=listed(hidden),
            **place,
        )
    columns = sorted(column for column in looks.hidden_columns if rows and column < len(rows[0]))
    if hidden := [column_name(column) for column in columns if any(row[column] != "" for row in rows)]:
        yield counted(
            'In %(name)s, sheet "%(sheet)s", %(count)s hidden column was left out (%(which)s).',
            'In %(name)s, sheet "%(sheet)s", %(count)s hidden columns were left out (%(which)s).',
            len(hidden),
            which=listed(hidden),
            **place,
        )
    if cells := [cell_name(spot) for spot in looks.struck if looks.is_visible(spot)]:
        yield counted(
            'In %(name)s, sheet "%(sheet)s", struck-out or white text in %(count)s cell was left out (%(which)s).',
            'In %(name)s, sheet "%(sheet)s", struck-out or white text in %(count)s cells was left out (%(which)s).',
            len(cells),
            which=listed(cells),
            **place,
        )
    if cells := [cell_name(spot) for spot in looks.unsaved if looks.is_visible(spot)]:
        yield counted(
            'In %(name)s, sheet "%(sheet)s", %(count)s formula has no saved result (%(which)s). '
            "Open the file in a spreadsheet program and save it again.",
            'In %(name)s, sheet "%(sheet)s", %(count)s formulas have no saved result (%(which)s). '
            "Open the file in a spreadsheet program and save it again.",
            len(cells),
            which=listed(cells),
            **place,
        )
    if looks.drawings:
        yield counted(
            'In %(name)s, sheet "%(sheet)s", %(count)s chart or picture was not read.',
            'In %(name)s, sheet "%(sheet)s", %(count)s charts or pictures were not read.',
            looks.drawings,
            **place,
        )
