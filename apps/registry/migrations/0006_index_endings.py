from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('registry', '0005_reviews'),
    ]

    operations = [
        migrations.AlterField(
            model_name='episode',
            name='ended_at',
            field=models.DateTimeField(db_index=True, null=True),
        ),
    ]
