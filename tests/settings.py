"""The production settings, with a temporary data directory."""

import atexit
import os
import shutil
import tempfile

os.environ["FIREFLY_DATA"] = _data_directory = tempfile.mkdtemp(prefix="firefly-test-")
atexit.register(shutil.rmtree, _data_directory, ignore_errors=True)
os.environ["FIREFLY_DISCORD_URL"] = "off"

from firefly.settings import *  # noqa: E402, F403
from firefly.settings import DATABASES  # noqa: E402

# A file database, so that threads and server subprocesses can share it.
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["TEST"] = {"NAME": os.path.join(_data_directory, "test.sqlite3")}
PASSWORD_HASHERS = [
    "django.contrib.auth.hashers.MD5PasswordHasher",
    "django.contrib.auth.hashers.PBKDF2PasswordHasher",
]
