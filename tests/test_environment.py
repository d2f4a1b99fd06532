"""The virtual environment that the scripts in bin/ create."""

import runpy
import sys

import pytest

from tests.servers import ROOT

CURRENT_VERSION = ".".join(map(str, sys.version_info[:3]))


@pytest.mark.parametrize(("version", "is_rebuilt"), [("3.11.2", True), (CURRENT_VERSION, False)])
def test_venv_of_another_python_is_rebuilt(tmp_path, monkeypatch, version, is_rebuilt):
    (tmp_path / "bin").mkdir()
    for name in ("bin/environment.py", "pyproject.toml", "constraints.txt"):
        (ROOT / name).copy(tmp_path / name)
    environment = runpy.run_path(str(tmp_path / "bin/environment.py"))
    environment["VENV_PYTHON"].parent.mkdir(parents=True)
    environment["VENV_PYTHON"].touch()
    (tmp_path / ".venv/pyvenv.cfg").write_text(f"home = /usr/bin\nversion = {version}\n")
    modules = []
    monkeypatch.setattr("subprocess.call", lambda command, **_: modules.append(command[2]))

    environment["install_dependencies"]()

    assert modules == (["venv", "pip"] if is_rebuilt else ["pip"])
