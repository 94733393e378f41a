from typing import Any

from django.core.management.base import BaseCommand, CommandError

from portal.logs import log_to_stderr_too
from research.config.configuration import load_configuration
from research.errors import SettingsError
from research.workers.supervisor import Supervisor


class Command(BaseCommand):
    help = "Start the workers alone. SIGTERM or Ctrl-C hands their runs back."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        supervisor = self.prepare()
        supervisor.run(lambda: self.say(f"The workers are ready for {supervisor.machine.capacity} runs at once."))

    def prepare(self) -> Supervisor:
        log_to_stderr_too()
        try:
            supervisor = Supervisor()
        except SettingsError as error:
            raise CommandError(error, returncode=2) from error
        try:
            load_configuration()
        except SettingsError as error:
            # It was saved in the admin, which is also where it can be mended.
            self.stderr.write(f"Runs will fail until a saved setting is corrected in the admin. {error}")
        return supervisor

    def say(self, line: str) -> None:
        self.stdout.write(line)
        self.stdout.flush()
