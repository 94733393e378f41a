from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("research", "0015_vectors"),
    ]

    operations = [
        migrations.AddField(
            model_name="source",
            name="seen",
            field=models.FloatField(blank=True, null=True),
        ),
    ]
