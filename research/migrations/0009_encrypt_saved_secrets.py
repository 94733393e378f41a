from typing import Any

from django.db import migrations, models

from research.config.vault import as_rows


def encrypt(apps: Any, schema_editor: Any) -> None:
    setting = apps.get_model("research", "Setting")
    plain = setting.objects.filter(encrypted=False)
    rows = [setting(**fields) for fields in as_rows(dict(plain.values_list("name", "value")))]
    plain.delete()
    setting.objects.bulk_create(rows)


class Migration(migrations.Migration):
    dependencies = [("research", "0008_fill_search_text")]
    operations = [
        migrations.AddField("setting", "encrypted", models.BooleanField(default=False)),
        migrations.RunPython(encrypt),
    ]
