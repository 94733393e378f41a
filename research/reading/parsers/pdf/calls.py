"""The PDFium functions that are called for each character or object of a page.

Here a pointer is a plain integer, so that `map` can make thousands of calls with no Python code between them. Through
pypdfium2's objects the calls take longer than all the rest of reading.
"""

import ctypes
from array import array
from collections import deque
from collections.abc import Iterable, Sequence
from ctypes import c_double, c_int, c_uint, c_void_p
from typing import Any

from pypdfium2 import raw


def plain(function: Any, result: Any, *arguments: Any) -> Any:
    return ctypes.PYFUNCTYPE(result, *arguments)(address(function))


def address(pointer: Any) -> int:
    return ctypes.cast(pointer, c_void_p).value or 0


def outputs(function: Any, kind: str, widths: Sequence[int], count: int, *inputs: Iterable[int]) -> list[list[Any]]:
    """Calls a function `count` times, and returns a list for each number that it writes through its pointers.

    `widths` says how many numbers of the `array` type `kind` each pointer takes.
    """
    width = sum(widths)
    values: Any = array(kind, [0]) * (width * count)
    start, size = values.buffer_info()[0], values.itemsize
    offsets = [size * sum(widths[:n]) for n in range(len(widths))]
    places = [range(start + offset, start + size * width * count, size * width) for offset in offsets]
    deque(map(function, *inputs, *places), maxlen=0)
    return [values[n::width].tolist() for n in range(width)]


P = c_void_p
character_code = plain(raw.FPDFText_GetUnicode, c_uint, P, c_int)
character_box = plain(raw.FPDFText_GetLooseCharBox, c_int, P, c_int, P)
character_matrix = plain(raw.FPDFText_GetMatrix, c_int, P, c_int, P)
character_origin = plain(raw.FPDFText_GetCharOrigin, c_int, P, c_int, P, P)
character_size = plain(raw.FPDFText_GetFontSize, c_double, P, c_int)
character_object = plain(raw.FPDFText_GetTextObject, P, P, c_int)

page_object = plain(raw.FPDFPage_GetObject, P, P, c_int)
form_length = plain(raw.FPDFFormObj_CountObjects, c_int, P)
form_object = plain(raw.FPDFFormObj_GetObject, P, P, c_int)
object_type = plain(raw.FPDFPageObj_GetType, c_int, P)
object_bounds = plain(raw.FPDFPageObj_GetBounds, c_int, P, P, P, P, P)
object_colour = plain(raw.FPDFPageObj_GetFillColor, c_int, P, P, P, P, P)
object_clip = plain(raw.FPDFPageObj_GetClipPath, P, P)
object_marks = plain(raw.FPDFPageObj_CountMarks, c_int, P)
clip_length = plain(raw.FPDFClipPath_CountPaths, c_int, P)
clip_segments = plain(raw.FPDFClipPath_CountPathSegments, c_int, P, c_int)
clip_segment = plain(raw.FPDFClipPath_GetPathSegment, P, P, c_int, c_int)
segment_point = plain(raw.FPDFPathSegment_GetPoint, c_int, P, P, P)
path_mode = plain(raw.FPDFPath_GetDrawMode, c_int, P, P, P)
text_font = plain(raw.FPDFTextObj_GetFont, P, P)
text_mode = plain(raw.FPDFTextObj_GetTextRenderMode, c_int, P)


def typed(pointer: int) -> Any:
    """A page's object as pypdfium2's own functions take it."""
    return ctypes.cast(pointer, raw.FPDF_PAGEOBJECT)


def wide_text(function: Any, *arguments: Any) -> str:
    """From a function that is asked for its text's length first."""
    buffer = ctypes.create_string_buffer(function(*arguments, None, 0))
    function(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), len(buffer))
    return buffer.raw[:-2].decode("utf-16-le", "ignore")
