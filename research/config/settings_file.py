"""The commented `.env` that `init` writes. It names every setting."""

import re
from pathlib import Path

from research.llm.types import ROLES

TEMPLATE = Path(__file__).with_name("settings.env")


def documented_names() -> set[str]:
    """A setting that is shown for the reader exists for every role."""
    names = re.findall(r"^# ?([A-Z][A-Z_]+)=", TEMPLATE.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub("READER$", role.upper(), name) for name in names for role in ROLES}
