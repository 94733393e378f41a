from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("research", "0013_fill_readings")]

    operations = [migrations.RemoveField(model_name="document", name="content")]
