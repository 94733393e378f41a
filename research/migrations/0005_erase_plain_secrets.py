from typing import Any

from django.db import migrations


def drop_old_pages(apps: Any, schema_editor: Any) -> None:
    """SQLite overwrites what is deleted, but at first only in its log. PostgreSQL keeps old rows."""
    sqlite = schema_editor.connection.vendor == "sqlite"
    schema_editor.execute("PRAGMA wal_checkpoint(TRUNCATE)" if sqlite else "VACUUM FULL research_setting")


class Migration(migrations.Migration):
    # Neither database does this inside a transaction.
    atomic = False
    dependencies = [("research", "0004_full_text_and_moved_fields")]
    operations = [migrations.RunPython(drop_old_pages)]
