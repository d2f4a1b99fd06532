"""Create the virtual environment from pinned versions, for the scripts in bin/."""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

if sys.version_info < (3, 15):  # noqa: UP036 - this runs on whatever Python the user has
    sys.exit(f"Firefly Ledger needs Python 3.15 or newer. This is {sys.version.split()[0]}.")

import tomllib

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
VENV_PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def is_venv_current() -> bool:
    """Return whether `.venv` exists, and was created by this minor version of Python."""
    config = VENV / "pyvenv.cfg"
    if not (VENV_PYTHON.exists() and config.exists()):
        return False
    expected = f"version = {sys.version_info.major}.{sys.version_info.minor}."
    return any(line.startswith(expected) for line in config.read_text("utf-8").splitlines())


def create_venv() -> None:
    if subprocess.call([sys.executable, "-m", "venv", "--clear", VENV]):
        VENV_PYTHON.unlink(missing_ok=True)
        sys.exit("Could not create .venv. On Debian or Ubuntu, install python3-venv first.")


def install_dependencies(*groups: str) -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    requirements = list(project["project"]["dependencies"])
    for group in groups:
        requirements += project["dependency-groups"][group]
    constraints = ROOT / "constraints.txt"
    digest = hashlib.sha256(constraints.read_bytes() + repr(requirements).encode()).hexdigest()
    digest_file = VENV / "-".join(["installed", *groups])
    if not is_venv_current():
        create_venv()
    if digest_file.exists() and digest_file.read_text() == digest:
        return
    print("Installing into .venv. This happens once and takes a minute.", file=sys.stderr)
    pip_install = [str(VENV_PYTHON), "-m", "pip", "install", "-q", "--disable-pip-version-check"]
    if subprocess.call([*pip_install, "-c", str(constraints), *requirements], stdout=sys.stderr):
        sys.exit("Could not install the libraries. Check the network, then run this again.")
    digest_file.write_text(digest)


def run_python(*arguments: str) -> None:
    """Run the environment's Python with `arguments`, followed by this script's own."""
    command = [str(VENV_PYTHON), *arguments, *sys.argv[1:]]
    if os.name == "nt":
        # Ctrl-C also reaches the child process, which shuts down cleanly.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))
    os.execv(VENV_PYTHON, command)


if __name__ == "__main__":
    install_dependencies(*sys.argv[1:])
