"""The cells of xlsx, xls and ods files."""

import io
import re
import zlib
from typing import Any
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook

from .report import FeedError
from .tables import check_cells

MAX_UNPACKED_BYTES = 500_000_000
_DAMAGE = (CalamineError, BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


def sheets(data: bytes) -> list[tuple[str, list[list[Any]]]]:
    """The name and cells of each sheet that has any."""
    try:
        if data.startswith(b"PK"):
            _check_size(ZipFile(io.BytesIO(data)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        loaded = (book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names)
        found = [(sheet.name, sheet.to_python(skip_empty_area=False)) for sheet in loaded]
    except FeedError:
        raise
    except _DAMAGE as error:
        raise FeedError(f"not a readable workbook ({error}); if it is an archive, unpack it") from None
    return [(name, cells) for name, cells in found if cells]


def _check_size(archive: ZipFile) -> None:
    """A sheet is held as a full grid, so one stray cell far down and to the right can take gigabytes."""
    if (size := sum(part.file_size for part in archive.infolist())) > MAX_UNPACKED_BYTES:
        raise FeedError(f"it unpacks to {size:,} bytes; the limit is {MAX_UNPACKED_BYTES:,}")
    for name in archive.namelist():
        if not name.startswith("xl/worksheets/sheet"):
            continue
        with archive.open(name) as sheet:
            corner = re.search(rb'<dimension ref="(?:\w+:)?([A-Z]{1,3})(\d{1,8})"', sheet.read(4096))
        if corner:
            columns = sum((letter - 64) * 26**place for place, letter in enumerate(corner[1][::-1]))
            check_cells(int(corner[2]), columns)
