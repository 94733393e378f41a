"""How much a user or a collection may keep. Earlier versions and the files that reports hold count too."""

from dataclasses import dataclass

from django.db.models import Sum

from research.config.configuration import load_configuration, unless_none
from research.library.collections import Keeper
from research.messages import msg
from research.models import Collection, Quota
from research.refusals import OverQuota

MEGABYTE = 2**20


@dataclass
class Storage:
    used: int
    limit: int

    def take(self, name: str, size: int) -> None:
        if self.used + size > self.limit:
            message = msg(
                "%(name)s: It would pass the storage quota of %(limit)s MB. "
                "Remove files or old questions, or ask an administrator for more.",
                name=name,
                limit=f"{self.limit // MEGABYTE:,}",
            )
            raise OverQuota(message, "files")
        self.used += size


def storage_of(keeper: Keeper) -> Storage:
    own = keeper if isinstance(keeper, Collection) else Quota.objects.filter(user=keeper).first() or Quota()
    used = keeper.documents.aggregate(size=Sum("size"))["size"] or 0
    return Storage(used, unless_none(own.storage_mb, load_configuration().storage_mb) * MEGABYTE)
