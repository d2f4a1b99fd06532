"""Builds the wheel, installs it outside the checkout, and opens the demo. CI runs this."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.servers import ROOT, HttpClient, Server

with tempfile.TemporaryDirectory() as temporary_directory:
    directory = Path(temporary_directory)
    subprocess.run([sys.executable, "-m", "venv", directory / "venv"], check=True)
    pip = [directory / "venv/bin/pip", "-qq", "--disable-pip-version-check"]
    subprocess.run([*pip, "wheel", "--no-deps", "-w", directory, ROOT], check=True)
    (wheel,) = directory.glob("*.whl")
    subprocess.run([*pip, "install", "-c", ROOT / "constraints.txt", wheel], check=True)
    with Server(
        directory / "demo", "--demo", launcher=[directory / "venv/bin/firefly-ledger"]
    ) as server:
        gm = HttpClient(server)
        bridge = gm.get(server.find_printed_link("GM:")).headers["Location"]
        for path in (bridge, f"{bridge}charts/", "/admin/campaigns/crew/1/change/"):
            page = gm.get(path)
            assets = re.findall(r'"(/static/[^"]+)"', page.text)
            assert (page.status, "Firefly Ledger" in page.text, bool(assets)) == (200, True, True)
            assert {gm.get(asset).status for asset in assets} == {200}, path
    print(f"{wheel.name} serves the demo")
