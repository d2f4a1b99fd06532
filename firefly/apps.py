from django.apps import AppConfig


class FireflyConfig(AppConfig):
    name = "firefly"

    def ready(self) -> None:
        from campaigns.signals import before_deletion
        from firefly.storage import backups

        before_deletion.connect(lambda **_: backups.create_backup("before-deletion"), weak=False)
