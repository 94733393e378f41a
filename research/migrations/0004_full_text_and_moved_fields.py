from typing import Any

from django.db import migrations

STATEMENTS = {
    "sqlite": [
        "CREATE VIRTUAL TABLE research_words USING fts5(terms, content=research_part, content_rowid=id)",
        """CREATE TRIGGER part_added AFTER INSERT ON research_part BEGIN
            INSERT INTO research_words(rowid, terms) VALUES (new.id, new.terms); END""",
        """CREATE TRIGGER part_removed AFTER DELETE ON research_part BEGIN
            INSERT INTO research_words(research_words, rowid, terms) VALUES ('delete', old.id, old.terms); END""",
    ],
    "postgresql": [
        "ALTER TABLE research_part ADD words tsvector GENERATED ALWAYS AS (to_tsvector('simple', terms)) STORED",
        "CREATE INDEX research_words ON research_part USING gin (words)",
    ],
}


def make_index(apps: Any, editor: Any) -> None:
    for statement in STATEMENTS[editor.connection.vendor]:
        editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("research", "0003_carry_data_over")]
    operations = [
        migrations.RemoveConstraint("query", "query_submitted_once"),
        migrations.RemoveField("query", "idempotency_key"),
        migrations.RemoveField("document", "content"),
        migrations.RunPython(make_index),
    ]
