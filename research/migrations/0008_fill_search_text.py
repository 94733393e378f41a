from typing import Any

from django.db import migrations

from research.report.searchable import searchable


def fill(apps: Any, schema_editor: Any) -> None:
    texts = apps.get_model("research", "SearchText").objects
    for id, data in apps.get_model("research", "Report").objects.values_list("pk", "data").iterator(chunk_size=100):
        texts.create(report_id=id, text=searchable(data))


class Migration(migrations.Migration):
    dependencies = [("research", "0007_search_text")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
