"""How often a short text's language is told right: python -m benchmarks.languages FOLDER

FOLDER holds questions*.jsonl and filings.jsonl, with `question` and, unless it is English, `language` on each line.
Other languages are measured on the short messages of Django's translations.
"""

import gettext
import json
import sys
from pathlib import Path
from statistics import fmean

import django

from research.text.languages import detect
from research.text.stopwords import STOP_WORDS

LANGUAGES = "ar bg ca cs da de el es et fa fi fr he hi hr hu id it ja ko lt lv nl pl pt ro ru sk sl sv th tr uk vi"


def messages(language):
    """Pairs of English and its translation, of three to twelve English words."""
    for file in sorted(Path(django.__file__).parent.glob(f"**/locale/{language}/LC_MESSAGES/*.mo")):
        with file.open("rb") as opened:
            catalog = gettext.GNUTranslations(opened)._catalog
        for english, text in catalog.items():
            if isinstance(english, str) and 3 <= len(english.split()) <= 12 and "%" not in english and text != english:
                yield english, text


def keywords(question):
    """Runs of three and of five of its words, without the small ones, as written and in lower case."""
    words = [word for word in question.rstrip("?").split() if word.lower() not in STOP_WORDS["en"]]
    runs = [" ".join(words[at : at + size]) for size in (3, 5) for at in range(0, len(words) - size + 1, size)]
    return [*runs, *map(str.lower, runs)]


def main():
    folder = Path(sys.argv[1])
    for file in [*sorted(folder.glob("questions*.jsonl")), folder / "filings.jsonl"]:
        rows = [json.loads(line) for line in file.read_text(encoding="utf-8").split("\n") if line.strip()]
        right = fmean(detect(row["question"]) == row.get("language", "en") for row in rows)
        print(f"{file.name}: {right:.3f} of {len(rows)}")
        if "language" not in rows[0]:
            typed = [text for row in rows for text in keywords(row["question"])]
            print(f"  as keywords: {fmean(detect(text) == 'en' for text in typed):.3f} of {len(typed)}")
    english = {english for english, _ in messages("de")}
    print(f"English messages: {fmean(detect(text) == 'en' for text in english):.3f} of {len(english)}")
    shares = {code: fmean(detect(text) == code for _, text in messages(code)) for code in LANGUAGES.split()}
    print(f"Messages in {len(shares)} other languages: {fmean(shares.values()):.3f}")
    print(", ".join(f"{code} {share:.2f}" for code, share in shares.items()))


if __name__ == "__main__":
    main()
