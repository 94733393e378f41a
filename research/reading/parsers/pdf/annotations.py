"""What was added to a page afterwards: the values of a form, ticks, comments, and marks that strike or cover."""

import math
from collections.abc import Iterator
from typing import Any

from pypdfium2 import raw

from research.reading.parsers.notation import BLACKED_OUT
from research.reading.parsers.pdf.boxes import TICKED, UNTICKED, black_bars, drawn_boxes
from research.reading.parsers.pdf.calls import wide_text
from research.reading.parsers.pdf.drawing import Drawing, Patch
from research.reading.parsers.pdf.lines import lines_of
from research.reading.parsers.pdf.shapes import Box, Rule, Word, area, turned
from research.reading.parsers.pdf.sight import Rows
from research.reading.text import one_line

UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
PASSWORD = 1 << 13
MAX_QUOTE = 120


class Annotations:
    def __init__(self, page: Any, drawing: Drawing) -> None:
        self.form, self.drawing = page.formenv.raw if page.formenv else None, drawing
        self.strikes: list[Rule] = []
        self.covers: list[Box] = []
        # Each with its box, its text and the name that the form gives it.
        self.fields: list[tuple[Box, str, str]] = []
        # Each with the boxes of the text that it is about, its author and its text.
        self.notes: list[tuple[list[Box], str, str]] = []
        for index in range(raw.FPDFPage_GetAnnotCount(page)):
            if annotation := raw.FPDFPage_GetAnnot(page, index):
                if not raw.FPDFAnnot_GetFlags(annotation) & UNSEEN:
                    self.add(annotation)
                raw.FPDFPage_CloseAnnot(annotation)

    def add(self, annotation: Any) -> None:
        kind, rect = raw.FPDFAnnot_GetSubtype(annotation), raw.FS_RECTF()
        if kind in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP):
            return
        raw.FPDFAnnot_GetRect(annotation, rect)
        box = self.box([rect.left, rect.right], [rect.bottom, rect.top])
        if kind == raw.FPDF_ANNOT_WIDGET:
            if area(box) and (value := self.value_of(annotation)):
                names = (raw.FPDFAnnot_GetFormFieldAlternateName, raw.FPDFAnnot_GetFormFieldName)
                name = next(filter(None, (wide_text(get, self.form, annotation) for get in names)), "")
                self.fields.append((box, value, one_line(name)))
            return
        text, marked = entry(annotation, "Contents"), list(self.marked(annotation))
        if kind == raw.FPDF_ANNOT_STRIKEOUT:
            self.strikes += [Rule(0.45 * top + 0.55 * bottom, x0, x1) for x0, top, x1, bottom in marked or [box]]
        elif kind in (raw.FPDF_ANNOT_SQUARE, raw.FPDF_ANNOT_REDACT, raw.FPDF_ANNOT_FREETEXT):
            self.drawing.patches.append(Patch(box, math.inf))
            self.covers += [box] * (kind != raw.FPDF_ANNOT_FREETEXT)
        if kind == raw.FPDF_ANNOT_FREETEXT and text:
            self.fields.append((box, f"[Added: {text}]", ""))
        elif kind == raw.FPDF_ANNOT_STAMP and (stamp := text or entry(annotation, "Subj") or entry(annotation, "Name")):
            self.notes.append(([], "Stamp", stamp))
        elif text:
            author = entry(annotation, "T")
            self.notes.append((marked, f"Comment by {author}" if author else "Comment", text))

    def box(self, xs: list[float], ys: list[float]) -> Box:
        return turned((min(xs), min(ys), max(xs), max(ys)), self.drawing.turns)

    def marked(self, annotation: Any) -> Iterator[Box]:
        quad = raw.FS_QUADPOINTSF()
        for index in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
            raw.FPDFAnnot_GetAttachmentPoints(annotation, index, quad)
            yield self.box([quad.x1, quad.x2, quad.x3, quad.x4], [quad.y1, quad.y2, quad.y3, quad.y4])

    def value_of(self, field: Any) -> str:
        kind = raw.FPDFAnnot_GetFormFieldType(self.form, field)
        # Programs that join or split PDFs often keep the fields and lose the form that they belong to.
        if kind in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON) or (kind < 0 and entry(field, "AS")):
            is_ticked = entry(field, "AS") not in ("", "Off") or raw.FPDFAnnot_IsChecked(self.form, field)
            return TICKED if is_ticked else UNTICKED
        if kind == raw.FPDF_FORMFIELD_SIGNATURE:
            return "[Signed digitally]" if raw.FPDFAnnot_HasKey(field, b"V") else ""
        flags = max(raw.FPDFAnnot_GetFormFieldFlags(self.form, field), 0)
        if kind == raw.FPDF_FORMFIELD_PUSHBUTTON or flags & PASSWORD:
            return ""
        options = range(raw.FPDFAnnot_GetOptionCount(self.form, field))
        chosen = [n for n in options if raw.FPDFAnnot_IsOptionSelected(self.form, field, n)]
        value = ", ".join(wide_text(raw.FPDFAnnot_GetOptionLabel, self.form, field, n) for n in chosen)
        value = one_line(value or wide_text(raw.FPDFAnnot_GetFormFieldValue, self.form, field)) or entry(field, "V")
        return f"[Filled in: {value}]" if value else ""

    def comments(self, words: list[Word]) -> list[str]:
        comments, rows = [], Rows(words if self.notes else [])
        for boxes, kind, text in self.notes:
            about = sorted({word for box in boxes for word in rows.inside(box)}, key=lambda word: word.order)
            quote = " ".join(line.text for line in lines_of(about))
            quote = quote if len(quote) <= MAX_QUOTE else f"{quote[:MAX_QUOTE]}…"
            comments.append(f"[{kind} on “{quote}”] {text}" if quote else f"[{kind}] {text}")
        return comments

    def filled(self, words: list[Word], hidden: set[Word]) -> list[Word]:
        """Each value stands by its label, and not at the page's end, where the file keeps it."""
        fields = self.fields + list(drawn_boxes(self.drawing, words))
        covers = [box for box in self.covers if any(word.is_in(box) for word in hidden)]
        fields += [(box, BLACKED_OUT, "") for box in black_bars(self.drawing, covers, words, hidden)]
        for box, value, name in sorted(fields, key=lambda field: (round(field[0][1] / 6), field[0][0])):
            words = with_field(words, box, value, name)
        return words


def entry(annotation: Any, key: str) -> str:
    return one_line(wide_text(raw.FPDFAnnot_GetStringValue, annotation, key.encode()))


def with_field(words: list[Word], box: Box, value: str, name: str) -> list[Word]:
    left, top, right, bottom = box
    is_tick = value in (TICKED, UNTICKED)
    # The printed box, cross or blank line under the field.
    blanks = "☐☒□❑xX✓✔✗✘" if is_tick else "_.…"
    words = [word for word in words if word.text.strip(blanks) or not word.is_in(box)]
    beside = [word for word in words if top - 2 < word.baseline - word.size / 3 < min(bottom, top + 24) + 2]
    before = max((word for word in beside if word.left < left), key=lambda word: word.left, default=None)
    after = min((word for word in beside if word.left >= left), key=lambda word: word.left, default=None)
    above = [word for word in words if 0 < top + 4 - word.baseline < 20 and left - 10 < word.left < right]
    label = after if after and (not before or (is_tick and after.left - right < left - before.right)) else before
    if name and not is_tick and (not before or before.text.startswith("[")):
        # Its label is not on its line, so it could be taken for that of another field.
        own = " ".join(word.text for word in above if word.baseline == above[-1].baseline).rstrip(":") or name
        value = value.replace("[Filled in:", f"[Filled in, {own}:", 1)
    if label:
        word = Word(value, left, right, label.baseline, label.size, order=label.order)
        if label is after:
            label.after_space = True
        place = words.index(label) + (label is before)
    else:
        place = max((n + 1 for n, word in enumerate(words) if word.baseline < top + 4), default=0)
        near = words[place - 1] if place else Word("", 0, 0, 0, 10)
        word = Word(value, left, right, min(bottom - 2, top + 14), near.size, order=near.order)
    return [*words[:place], word, *words[place:]]
