from django.db import migrations


class Migration(migrations.Migration):
    """Runs that were begun with 1.0 can be resumed with the text that it read."""

    dependencies = [("research", "0012_readings")]

    operations = [
        migrations.RunSQL(
            "INSERT INTO research_reading (document_id, version, content) "
            "SELECT id, '1.0', content FROM research_document WHERE content <> ''",
            migrations.RunSQL.noop,
        ),
    ]
