import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("research", "0003_seen_comments"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Loan",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("source", models.CharField(max_length=64)),
                ("cited", models.BooleanField(default=True)),
            ],
        ),
        migrations.CreateModel(
            name="RequestKey",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=200)),
                ("request", models.CharField(blank=True, max_length=64)),
                ("cached", models.BooleanField(default=False)),
            ],
        ),
        migrations.AddField(
            model_name="document",
            name="folder",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="document",
            name="retired",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="query",
            name="changes",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="query",
            name="earlier_question",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="query",
            name="follows",
            field=models.CharField(blank=True, choices=[("report", "Report"), ("files", "Files")], max_length=10),
        ),
        migrations.AddField(
            model_name="query",
            name="repeats",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="reruns",
                to="research.query",
            ),
        ),
        migrations.AddField(
            model_name="query",
            name="whole_library",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="loan",
            name="lender",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="research.query"
            ),
        ),
        migrations.AddField(
            model_name="loan",
            name="query",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="loans", to="research.query"
            ),
        ),
        migrations.AddField(
            model_name="requestkey",
            name="owner",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="requestkey",
            name="query",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="research.query"),
        ),
        migrations.AddConstraint(
            model_name="loan",
            constraint=models.UniqueConstraint(fields=("query", "source"), name="source_lent_once"),
        ),
        migrations.AddConstraint(
            model_name="requestkey",
            constraint=models.UniqueConstraint(fields=("owner", "key"), name="request_answered_once"),
        ),
    ]
