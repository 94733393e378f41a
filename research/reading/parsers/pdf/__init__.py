"""`document` reads a PDF in these steps:

1. What a page shows (`page`): `words`, `drawing`, `sight`, `annotations`, `boxes`, `fractions`.
2. What only its pictures show (`scans`): `recognition`, `scanned_rules`.
3. Tables with lines (`ruled`), then `lines` and `margins`, then tables without (`aligned`): `columns`, `heads`, `rows`.
4. `paragraphs`, and the `breaks` between columns and pages.
"""
