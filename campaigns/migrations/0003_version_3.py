from functools import partial
from typing import Any

from django.conf import settings
from django.db import migrations, models

from campaigns.upgrades.database import upgrade_rows
from campaigns.upgrades.version_3 import link_members, upgrade_2_to_3


def revoke_credentials(apps: Any, schema_editor: Any) -> None:
    """Backups of earlier versions contain these rows. Only Discord can revoke a webhook."""
    database = schema_editor.connection

    def get_rows(label: str) -> Any:
        return apps.get_model(label)._base_manager.using(database.alias).all()

    for name in ("invite", "wall", "webhook"):
        campaign_ids = get_rows(f"campaigns.{name}").values("crew__campaign")
        get_rows("campaigns.campaign").filter(pk__in=campaign_ids).update(renewal_cause="upgrade")
    # A stored answer can sign its sender in, and can quote a campaign that is already deleted.
    for name in ("invite", "wall", "signinlink", "submission"):
        get_rows(f"campaigns.{name}").delete()
    get_rows("sessions.session").delete()
    if database.vendor == "sqlite":
        # Schedules a VACUUM: see campaigns/journal/compaction.py.
        schema_editor.execute("PRAGMA user_version = 1")


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0002_version_2"), ("sessions", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="webhook",
            name="owner",
            field=models.ForeignKey(
                null=True, on_delete=models.SET_NULL, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="webhook",
            name="rejected_line_count",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="campaign",
            name="renewal_cause",
            field=models.CharField(default="", editable=False, max_length=8),
        ),
        migrations.AddField(
            model_name="submission",
            name="crew",
            field=models.ForeignKey(
                null=True, on_delete=models.CASCADE, related_name="+", to="campaigns.crew"
            ),
        ),
        migrations.AddField(
            "call",
            "member",
            models.ForeignKey("campaigns.membership", models.SET_NULL, null=True, related_name="+"),
        ),
        migrations.AddField(
            "procedure",
            "member",
            models.ForeignKey("campaigns.membership", models.SET_NULL, null=True, related_name="+"),
        ),
        migrations.AddField(
            "event", "member_id", models.PositiveBigIntegerField(editable=False, null=True)
        ),
        migrations.RemoveIndex("event", "rolls_of_actor"),
        migrations.AddIndex(
            "event",
            models.Index(
                fields=["crew", "member_id", "revision"],
                condition=models.Q(topic="roll"),
                name="rolls_of_member",
            ),
        ),
        migrations.RunPython(revoke_credentials),
        migrations.RunPython(link_members),
        migrations.RunPython(partial(upgrade_rows, upgrade_2_to_3)),
        migrations.RemoveField("call", "called_by"),
    ]
