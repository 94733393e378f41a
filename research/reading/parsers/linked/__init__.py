"""A text that is to be checked against its own citations, as Markdown: the other parsers drop links."""
