#let data = json(bytes(sys.inputs.document))
#let soft = rgb("#59616b")
#set document(title: data.title)
#set page(paper: "a4", margin: (x: 42pt, y: 48pt), numbering: "1")
#set text(font: "DejaVu Sans", size: 8.8pt, fill: rgb("#1c232b"))
#set heading(numbering: (..levels) => if levels.pos().len() < 3 { numbering("1.1", ..levels) })
#show heading: set block(above: 1.6em, below: 0.9em)
#show heading.where(level: 1): it => pagebreak(weak: true) + it
#show raw: set text(font: "DejaVu Sans Mono", size: 1.2em)

#let prose(token) = {
  let inner = token.at("children", default: ()).map(prose)
  if token.type == "paragraph" { par(inner.join()) }
  else if token.type == "strong" { strong(inner.join()) }
  else if token.type == "emphasis" { emph(inner.join()) }
  else if token.type == "codespan" { raw(token.raw) }
  else if token.type == "softbreak" { " " }
  else if token.type == "list" { list(..inner) }
  else { token.at("raw", default: none) + inner.join() }
}

#let caption(item) = block(sticky: true, above: 1.6em, below: 0.7em, {
  if item.paper != none { strong(item.paper + ". ") }
  item.title
})

#let notes(item) = block(above: 0.7em, text(size: 6.5pt, fill: soft, {
  if item.note != "" { item.note + "\n" }
  item.files.join(", ") + ": " + item.origin
}))

#let data-table(item) = {
  // Fixed edges give every line one height, whatever its glyphs, so the lines of neighbouring cells stay level.
  set text(size: item.size * 1pt, top-edge: 0.8em, bottom-edge: -0.2em)
  set par(leading: 0.25em)
  grid(
    columns: item.columns.map(column => if column.share > 0 { column.share * 1fr } else { auto }),
    align: item.columns.map(column => if column.numeric { right } else { left }),
    inset: item.columns.map(column => (left: if column.gap { 2.5em } else { 0.55em }, right: 0.55em, y: 0.3em)),
    grid.header(
      grid.hline(stroke: 0.8pt),
      ..item.columns.map(column => align(bottom, column.text)),
      grid.hline(stroke: 0.4pt),
    ),
    ..item.cells.map(cell => grid.cell(breakable: false, cell)),
    grid.hline(stroke: 0.8pt),
  )
}

#block(text(size: 17pt, weight: "bold", data.title))
#if data.source != "" { par(text(fill: soft, "Data: " + data.source)) }
#block(above: 1.6em, text(size: 12pt, weight: "bold")[Findings])
#list(spacing: 0.9em, ..data.findings)
#outline(depth: 2)

#for item in data.blocks {
  if item.kind == "heading" { heading(level: item.level, item.text) }
  else if item.kind == "prose" { prose(item) }
  else if item.kind == "text" { par(item.text) }
  else if item.kind == "formula" { align(center, image(bytes(item.svg), width: item.width * 0.85pt)) }
  else if item.kind == "table" { block(breakable: item.rows > 32, above: 1.6em, caption(item) + data-table(item) + notes(item)) }
  else { block(breakable: false, above: 1.6em, caption(item) + image("/" + item.files.first(), width: 78%) + notes(item)) }
}

= Inputs and settings
#text(size: 7pt, grid(columns: 2, gutter: 0.7em, ..data.provenance.flatten()))
