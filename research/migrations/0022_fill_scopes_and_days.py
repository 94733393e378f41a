from typing import Any

from django.db import migrations
from django.db.models.functions import TruncDate


def fill(apps: Any, editor: Any) -> None:
    apps.get_model("research", "Query").objects.filter(whole_library=True).update(scope={"library": True})
    apps.get_model("research", "Document").objects.update(day=TruncDate("created"))


class Migration(migrations.Migration):
    dependencies = [("research", "0021_index_and_collections")]
    operations = [migrations.RunPython(fill)]
