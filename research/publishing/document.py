"""A report laid out for reading: numbered, worded in its language and cleaned, but in no format yet.

Every format draws this one structure, so none can lose a part or a mark.
"""

from dataclasses import dataclass, field

from research.publishing.text import Run


@dataclass(slots=True)
class Cite:
    number: int
    source: str
    # Such as "p. 4, clause 2.1".
    place: str
    # The anchor of the cited passage, or of the reference in a document without passages.
    anchor: str
    url: str

    @property
    def label(self) -> str:
        return f"[{self.number}, {self.place}]" if self.place else f"[{self.number}]"


@dataclass(slots=True)
class Span:
    """A sentence, which has a `number`, or other running text."""

    runs: list[Run]
    number: int | None = None
    # Of: supported, unsupported, unchecked, label, analysis, edited, reviewed, and a cell's status.
    states: list[str] = field(default_factory=list)
    cites: list[Cite] = field(default_factory=list)
    # Why it is unsupported, and the lighter remarks ("analysis, edited"), in the report's language.
    warning: str = ""
    remark: str = ""
    space_before: str = ""
    # Left-to-right text in a right-to-left report, such as an English quotation or "58 dB".
    foreign: bool = False
    # What a grid's cell is sorted and filtered by, if it is more than text.
    value: str = ""

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)


@dataclass(slots=True)
class Prose:
    spans: list[Span]


@dataclass(slots=True)
class Items:
    items: list[list[Span]]
    ordered: bool = False
    # The lists under an item, by its place in `items`.
    inner: dict[int, list["Items"]] = field(default_factory=dict)


@dataclass(slots=True)
class Table:
    """Every row is as long as the head."""

    head: list[str]
    rows: list[list[Span]]
    numeric: list[bool]
    # Of a grid of files: the kind of each column after the first.
    kinds: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Heading:
    runs: list[Run]
    anchor: str = ""


@dataclass(slots=True)
class Caption:
    """Names what follows it."""

    text: str


@dataclass(slots=True)
class Note:
    text: str


@dataclass(slots=True)
class Listing:
    text: str
    language: str = ""


@dataclass(slots=True)
class Chart:
    title: str
    svg: str
    # The same, laid out for a phone.
    narrow_svg: str


@dataclass(slots=True)
class Figure:
    name: str
    caption: str
    credit: Run
    width: int
    height: int


@dataclass(slots=True)
class Entry:
    number: int
    anchor: str
    title: Run
    url: str
    details: str


@dataclass(slots=True)
class Entries:
    entries: list[Entry]


@dataclass(slots=True)
class Quote:
    anchor: str
    text: str
    place: str


Node = Prose | Items | Table | Heading | Caption | Note | Listing | Chart | Figure | Entries | Quote


@dataclass(slots=True)
class Part:
    anchor: str
    heading: str
    nodes: list[Node]


@dataclass(slots=True)
class Caution:
    """What a reader must know before relying on the report. It stands under the title."""

    heading: str
    lines: list[str]


@dataclass(slots=True)
class Document:
    title: str
    language: str
    rtl: bool
    written: str
    label: str
    # How much was read.
    coverage: str
    tally: str
    cautions: list[Caution]
    parts: list[Part]
