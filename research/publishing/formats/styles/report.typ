// Draws a document (see document.py). Its strings are only ever shown, never evaluated.
#let report = json(bytes(sys.inputs.data))
#let (ink, muted, accent) = (rgb("#1d2329"), rgb("#58636e"), rgb("#1b5686"))
#let (rule, shade) = (rgb("#d5dbe1"), rgb("#f3f5f7"))
#let (warning, warning-ground) = (rgb("#9a2f12"), rgb("#fdeee6"))
#let east-asian = report.language in ("zh", "ja", "ko")
#let (latin, ..others) = report.fonts
#let direction(is-rtl) = if is-rtl { rtl } else { ltr }

#set document(title: report.title)
#set text(
  font: (if east-asian { (name: latin, covers: "latin-in-cjk") } else { latin }, ..others, latin),
  size: 10pt, fill: ink, lang: report.language, dir: direction(report.rtl),
)
#set par(leading: if east-asian or report.rtl { 0.95em } else { 0.75em }, spacing: 1.3em, justify: east-asian)
#set list(indent: 0.4em, spacing: 1em)
#set enum(indent: 0.4em, spacing: 1em)
#set page(paper: "a4", margin: (x: 2.4cm, top: 2.4cm, bottom: 2.6cm), footer: context {
  set text(8pt, muted)
  let letters = report.title.clusters()
  let room = if east-asian { 48 } else { 95 }
  if letters.len() > room { letters.slice(0, room).join() + "…" } else { report.title }
  h(1fr)
  text(dir: ltr, box(counter(page).display("1 / 1", both: true)))
})
#show title: set text(21pt)
#show title: set par(leading: 0.5em, justify: false)
#show heading.where(level: 1): set text(13.5pt, accent)
#show heading.where(level: 1): set block(above: 1.7em, below: 0.9em)
#show heading.where(level: 2): set text(11pt)
#show heading.where(level: 2): set block(above: 1.5em, below: 0.9em)
#show raw: set text(font: ("DejaVu Sans Mono", ..others))

// A word longer than a line would run off the page.
#let unbroken = regex("[A-Za-z0-9_]{50}")
#let breakable(string) = string.replace(unbroken, found => found.text + "\u{200b}")
#let anchor(name) = if name != "" [#metadata(none)#label(name)]
// Keeps an English title or quotation in one piece within right-to-left text.
#let isolated(body) = if report.rtl { "\u{2068}" + body + "\u{2069}" } else { body }

// Chinese has no space after a citation, so one before it would tie it to the wrong sentence.
#let cite-gap = if report.language in ("zh", "ja") { "\u{2060}" } else { "\u{a0}" }

#let accents = ("^": "\u{302}", "¯": "\u{304}", "―": "\u{305}", "~": "\u{303}", "→": "\u{20d7}", "˙": "\u{307}")
#let formula(it) = {
  let parts = it.parts.map(formula)
  let all = parts.sum(default: [])
  let accent = if it.tag == "mover" { accents.at(it.parts.at(1).text, default: none) }
  if accent != none { math.accent(parts.at(0), accent) }
  else if it.tag == "mfrac" { math.frac(..parts) }
  else if it.tag == "msqrt" { math.sqrt(all) }
  else if it.tag == "mroot" { math.root(..parts.rev()) }
  else if it.tag in ("msup", "mover") { math.attach(parts.at(0), t: parts.at(1)) }
  else if it.tag in ("msub", "munder") { math.attach(parts.at(0), b: parts.at(1)) }
  else if it.tag in ("msubsup", "munderover") { math.attach(parts.at(0), b: parts.at(1), t: parts.at(2)) }
  else if it.tag == "mtable" { math.mat(delim: none, ..it.parts.map(row => row.parts.map(formula))) }
  else if it.tag in ("mi", "mo") and it.text.codepoints().len() == 1 { [#symbol(it.text)] }
  else if it.tag in ("mi", "mo") { math.op(it.text) }
  else if it.text != "" { text(it.text) }
  else { all }
}
#let typeset(string) = {
  let written = if "$" in string { report.formulas.keys().find(key => key in string) }
  if written == none { return breakable(string) }
  string.split(written).map(piece => [#typeset(piece)]).join(math.equation(formula(report.formulas.at(written))))
}

#let run(it) = {
  let body = if it.code { raw(breakable(it.text)) } else { typeset(it.text) }
  if it.italic { body = emph(body) }
  if it.bold { body = strong(body) }
  if it.link == "" { return body }
  link(if it.link.starts-with("#") { label(it.link.slice(1)) } else { it.link }, text(accent, isolated(body)))
}

#let span(it) = {
  let body = it.runs.map(run).join()
  if it.foreign { body = "\u{2066}" + body + "\u{2069}" }
  it.space_before
  if it.warning != "" { highlight(fill: warning-ground, body) } else { body }
  for cite in it.cites {
    let place = if cite.place != "" { ",\u{a0}" + cite.place }
    text(0.8em, accent, cite-gap + link(label(cite.anchor), "[" + str(cite.number) + place + "]"))
  }
  if it.warning != "" { text(0.85em, warning, weight: "bold", " [" + it.warning + "]") }
  if it.remark != "" { text(0.8em, muted, " (" + it.remark + ")") }
}
#let spans(all) = all.map(span).join()
#let items(it) = (if it.ordered { enum } else { list })(
  ..it.items.enumerate().map(((place, item)) => [#spans(item)#it.inner.at(str(place), default: ()).map(items).join()]),
)
#let panel(body, fill: shade) = block(width: 100%, fill: fill, inset: 9pt, radius: 2pt, body)

#let draw = (
  Prose: it => par(spans(it.spans)),
  Items: items,
  Heading: it => {
    show heading: set text(9.5pt) if it.runs.len() > 1
    heading(level: 2, outlined: it.runs.len() == 1, anchor(it.anchor) + it.runs.map(run).join())
  },
  Caption: it => block(sticky: true, above: 1.6em, below: 0.9em, text(9.5pt, weight: "bold", it.text)),
  Note: it => par(text(8.5pt, muted, it.text)),
  Listing: it => panel({
    set text(dir: ltr)
    set par(justify: false)
    align(left, raw(breakable(it.text), block: true, lang: if it.language != "" { it.language }))
  }),
  Table: it => {
    set text(it.size * 1pt)
    set par(justify: false)
    set text(hyphenate: it.size < 7)
    let cell(body, numeric) = if numeric { text(dir: ltr, [#body]) } else [#body]
    table(
      columns: it.shares.map(share => share * 1fr),
      align: it.numeric.map(numeric => if numeric { right } else { start }),
      inset: (x: 0.6em, y: 0.7em),
      fill: (_, y) => if y == 0 { shade },
      stroke: (_, y) => (bottom: if y == 0 { 0.7pt + muted } else { 0.5pt + rule }),
      table.header(..it.head.map(strong)),
      ..it.rows.map(row => row.map(span).zip(it.numeric).map(pair => cell(..pair))).flatten(),
    )
  },
  Chart: it => layout(page => {
    let chart = image.with(bytes(it.svg), format: "svg", alt: it.title)
    let whole = chart(width: page.width * 0.94)
    if measure(whole).height > 22cm { chart(height: 22cm) } else { whole }
  }),
  Figure: it => block(breakable: false, {
    // At most 12 cm wide and 9 cm high, and never blown up.
    let width = calc.min(12cm, 9cm * it.width / calc.max(it.height, 1), it.width * 0.75pt)
    if it.file != none { block(below: 0.8em, image(it.file, width: width, alt: it.caption)) }
    text(8.5pt, muted, it.caption + " " + run(it.credit))
  }),
  Entries: it => {
    set text(9pt)
    set par(justify: false, leading: 0.65em)
    enum(numbering: "[1]", indent: 0pt, spacing: 1.2em, ..it.entries.map(entry => enum.item(entry.number, {
      anchor(entry.anchor) + run(entry.title)
      set text(8pt, muted)
      if entry.url != "" { linebreak() + link(entry.url, isolated(breakable(entry.url))) }
      if entry.details != "" { linebreak() + entry.details }
    })))
  },
  Quote: it => {
    set text(8.5pt, dir: direction(it.rtl))
    let side = if it.rtl { "right" } else { "left" }
    block(width: 100%, stroke: ((side): 1.5pt + rule), inset: ((side): 9pt, y: 2pt), spacing: 1em, {
      anchor(it.anchor) + typeset(it.text)
      if it.place != "" { text(muted, " (" + it.place + ")") }
    })
  },
)

#title(report.title)
#let facts = (report.written, report.coverage, report.tally).filter(fact => fact != "")
#if facts != () { par(text(9pt, muted, facts.map(isolated).join("  ·  "))) }
#line(length: 100%, stroke: 1.2pt + accent)
#if report.label != "" { panel(text(9.5pt, report.label)) }
#for caution in report.cautions {
  panel(fill: warning-ground, text(9.5pt, text(warning, strong(caution.heading)) + list(..caution.lines)))
}
#for part in report.parts {
  if part.heading != "" { heading(part.heading) }
  for node in part.nodes { draw.at(node.type)(node) }
}
