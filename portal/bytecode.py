"""`python -m portal.bytecode` compiles what the product imports, so that commands start fast.

Compiling whole packages would add much to the install's size, for modules that are never loaded.
"""

import os
import pkgutil
import sys
from contextlib import suppress
from importlib import import_module
from tempfile import TemporaryDirectory


def main() -> None:
    sys.dont_write_bytecode = False
    with TemporaryDirectory() as folder:
        # Away from the user's own data and settings.
        os.environ.clear()
        os.environ.update(DJANGO_SETTINGS_MODULE="portal.settings", PORTAL_DATA_DIR=folder, PORTAL_ENV_FILE=os.devnull)
        import_module("django").setup()
        import_module("portal.database").prepare_database()
        import_module("research.workers.supervisor").warm_up()
        for name in ("portal", "research", "deertrail"):
            for module in pkgutil.walk_packages(import_module(name).__path__, f"{name}."):
                with suppress(ImportError):  # It needs an extra.
                    import_module(module.name)


if __name__ == "__main__":
    main()
