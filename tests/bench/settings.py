"""The production settings, plus a query counter and Django's default admin as a baseline."""

from firefly.settings import *  # noqa: F403
from firefly.settings import MIDDLEWARE

MIDDLEWARE = ["tests.bench.instruments.count_queries", *MIDDLEWARE]
ROOT_URLCONF = "tests.bench.instruments"
