from typing import Any

from django.db import migrations


def move(apps: Any, schema_editor: Any) -> None:
    schedules = apps.get_model("django_q", "Schedule").objects
    schedules.filter(func="research.runs.housekeeping.tidy").update(func="research.workers.housekeeping.tidy")
    # A queued task holds no work: it only wakes a worker or tidies. The supervisor queues both again, by today's paths.
    apps.get_model("django_q", "OrmQ").objects.all().delete()


class Migration(migrations.Migration):
    dependencies = [("research", "0010_erase_plain_secrets"), ("django_q", "0018_task_success_index")]
    operations = [migrations.RunPython(move)]
