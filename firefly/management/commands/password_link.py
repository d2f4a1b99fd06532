from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.urls import reverse

from campaigns.actions import accounts
from campaigns.http import addresses
from campaigns.models import User


class Command(BaseCommand):
    help = "Prints a one-time link that sets a password: the host's, or a named account's."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", nargs="?", help="the account (the host's if left out)")
        parser.add_argument("--port", type=int, default=8000, help="the server's port (8000)")

    def handle(self, *args: Any, name: str | None, port: int, **options: Any) -> None:
        try:
            users = User.objects
            user = (
                users.get_by_natural_key(name)
                if name
                else users.filter(is_host=True).earliest("pk")
            )
        except User.DoesNotExist:
            message = f"There is no account called {name}." if name else "No host yet."
            raise CommandError(message) from None
        path = reverse("set_password", args=[accounts.issue_link(user)])
        self.stdout.write(f"A one-time link for {user}: {addresses.get_base_url(port)}{path}")
