"""Measures the check of derived figures on generated accounts: python -m benchmarks.arithmetic

Each table has 30 figures, so that some pair of them gives nearly any percentage.
"""

import argparse
import random
from collections import Counter, defaultdict

from research.checks.rules import check_claim

LINES = [
    "Revenue",
    "Cost of revenue",
    "Service revenue",
    "Operating income",
    "Net income",
    "Interest expense",
    "Income tax expense",
    "Inventories",
    "Long-term debt",
    "Research spending",
]
YEARS = (2021, 2022, 2023)


def written(accounts, layout):
    if layout == "prose":
        years = {name: [f"${row[year]:,} million in {year}" for year in YEARS] for name, row in accounts.items()}
        return " ".join(f"{name} was {a}, {b} and {c}." for name, (a, b, c) in years.items())
    cell = "{0}: {1:,}" if layout == "rows" else "{1:,}"
    rows = [" | ".join([name, *(cell.format(year, row[year]) for year in YEARS)]) for name, row in accounts.items()]
    return "\n".join(["$ in millions" + "".join(f" | FY{year}" for year in YEARS) * (layout == "grid"), *rows])


def claims(accounts, chance):
    """For each operation: the right claim, and the same with one thing wrong."""
    name, other, third = chance.sample(LINES, 3)
    year = chance.choice(YEARS[1:])
    operations = {
        "{name} {moved} by {:.1f}% in {year}.": lambda row: 100 * (row[year] / row[year - 1] - 1),
        "{name} {moved} {:.0f}% in FY{year}.": lambda row: 100 * (row[year] / row[year - 1] - 1),
        "{name} {moved} by ${:,.0f} million in {year}.": lambda row: row[year] - row[year - 1],
        "{name} was {:.1f}% of {third} in {year}.": lambda row: 100 * row[year] / accounts[third][year],
        "{name} and {third} totalled ${:,.0f} million in {year}.": lambda row: row[year] + accounts[third][year],
        "{name} averaged ${:,.0f} million from 2021 to 2023.": lambda row: sum(row.values()) / 3,
    }
    for pattern, result in operations.items():
        value = result(accounts[name])

        def claim(value, name=name, pattern=pattern):
            moved = "rose" if value > 0 else "fell"
            return pattern.format(abs(value), name=name, third=third.lower(), moved=moved, year=year)

        wrong = {
            "wrong figure": claim(value * chance.choice([chance.uniform(0.5, 0.95), chance.uniform(1.05, 2)])),
            "another line's result": claim(result(accounts[other])),
            "subject not in the passage": claim(value, "Goodwill"),
            "wrong direction": claim(-value),
        }
        yield "right", claim(value)
        yield from ((kind, text) for kind, text in wrong.items() if text != claim(value))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--tables", type=int, default=150)
    parser.add_argument("--show", action="store_true", help="print the claims that were misjudged")
    options = parser.parse_args()
    chance, verdicts = random.Random(options.seed), defaultdict(Counter)
    for _ in range(options.tables):
        sizes = {name: chance.randint(300, 30_000) for name in LINES}
        accounts = {name: {y: round(size * chance.uniform(0.7, 1.3)) for y in YEARS} for name, size in sizes.items()}
        evidence = written(accounts, chance.choice(["rows", "grid", "prose"]))
        for kind, claim in claims(accounts, chance):
            finding = check_claim(claim, [evidence], "en")
            verdicts[kind][finding.verdict] += 1
            if options.show and (kind == "right") != (finding.verdict == "supported"):
                print(kind, claim, finding.reason, sep=" | ")
    print("| Claim | Number | Supported | Unchecked | Unsupported |\n" + "|---" * 5 + "|")
    for kind, counts in verdicts.items():
        shares = (f"{counts[verdict] / counts.total():.3f}" for verdict in ("supported", "unchecked", "unsupported"))
        print(f"| {kind} | {counts.total()} | {' | '.join(shares)} |")


if __name__ == "__main__":
    main()
