from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("research", "0005_fill_versions_and_loans")]

    operations = [
        migrations.RemoveConstraint(model_name="query", name="query_submitted_once"),
        migrations.RemoveField(model_name="query", name="idempotency_key"),
    ]
