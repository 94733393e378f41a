from datetime import UTC

import django.db.models.deletion
import django.utils.timezone
from django.apps.registry import Apps
from django.conf import settings
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models.functions import TruncDate


def keep_dates(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Earlier runs began under the UTC date, and their stored steps are found by prompts that hold it."""
    queries = apps.get_model("research", "Query").objects.using(schema_editor.connection.alias)
    queries.update(day=TruncDate("created", tzinfo=UTC))


class Migration(migrations.Migration):
    dependencies = [
        ("research", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="query",
            name="day",
            field=models.DateField(default=django.utils.timezone.localdate, editable=False),
        ),
        migrations.AlterField(
            model_name="call",
            name="created",
            field=models.DateTimeField(db_index=True, default=django.utils.timezone.now, verbose_name="date"),
        ),
        migrations.AlterField(
            model_name="podcast",
            name="created",
            field=models.DateTimeField(default=django.utils.timezone.now, verbose_name="date"),
        ),
        migrations.AlterField(
            model_name="query",
            name="created",
            field=models.DateTimeField(default=django.utils.timezone.now, verbose_name="date"),
        ),
        migrations.AlterField(
            model_name="report",
            name="created",
            field=models.DateTimeField(default=django.utils.timezone.now, verbose_name="date"),
        ),
        migrations.AlterField(
            model_name="step",
            name="created",
            field=models.DateTimeField(default=django.utils.timezone.now, verbose_name="date"),
        ),
        migrations.AlterField(
            model_name="usage",
            name="day",
            field=models.DateField(verbose_name="day (UTC)"),
        ),
        migrations.AlterField(
            model_name="usage",
            name="user",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="usage",
                to=settings.AUTH_USER_MODEL,
                verbose_name="user",
            ),
        ),
        migrations.RunPython(keep_dates, migrations.RunPython.noop),
    ]
