from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("research", "0018_chores"),
    ]

    operations = [
        migrations.AddField(
            model_name="template",
            name="columns",
            field=models.TextField(blank=True, verbose_name="columns"),
        ),
    ]
