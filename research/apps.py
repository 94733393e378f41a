from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class ResearchConfig(AppConfig):
    name = "research"
    verbose_name = _("Research")

    def ready(self) -> None:
        from research.runs.broadcast import broadcast
        from research.runs.events import events_added

        events_added.connect(broadcast)
