import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("django_q", "0019_alter_task_options_alter_ormq_key_alter_ormq_lock_and_more"),
        ("research", "0005_erase_plain_secrets"),
    ]

    operations = [
        migrations.AddField(
            model_name="usage",
            name="unpriced_tokens",
            field=models.PositiveBigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="query",
            name="unchanged",
            field=models.BooleanField(default=False),
        ),
        migrations.CreateModel(
            name="Watch",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "every",
                    models.CharField(
                        blank=True,
                        choices=[("day", "Every day"), ("week", "Every week"), ("month", "Every month")],
                        max_length=10,
                    ),
                ),
                ("day", models.DateField(default=django.utils.timezone.localdate)),
                ("at", models.TimeField()),
                ("zone", models.CharField(max_length=64)),
                ("monthly_cost_usd", models.FloatField()),
                ("failures", models.PositiveSmallIntegerField(default=0)),
                ("problem", models.TextField(blank=True)),
                ("memory", models.JSONField(default=dict)),
                (
                    "query",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="watch", to="research.query"
                    ),
                ),
                (
                    "schedule",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="django_q.schedule",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="query",
            name="watched_by",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="reruns",
                to="research.watch",
            ),
        ),
    ]
