from pathlib import Path
from typing import Any

from research.config.settings_file import TEMPLATE
from research.errors import SettingsError
from research.management import base


class Command(base.Command):
    help = "Writes a commented .env into the working folder."

    def handle(self, *args: Any, **given: Any) -> None:
        path = Path(".env")
        try:
            # It will hold keys.
            path.touch(mode=0o600, exist_ok=False)
        except FileExistsError:
            raise SettingsError(
                "There is already a .env here, and it was left alone. Move it away for a new one."
            ) from None
        except OSError as error:
            raise SettingsError(f".env cannot be written here: {error.strerror}. Change to another folder.") from error
        base.write_file(path, TEMPLATE.read_bytes())
        self.stdout.write("Wrote .env. Fill in what you need, then try it with `deertrail doctor`.")
