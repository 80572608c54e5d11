import json
import os
import subprocess
import sys

import pytest

from helpers import ROOT


@pytest.mark.alone
def test_the_findings_script_at_its_quick_size(tmp_path):
    command = [sys.executable, "-m", "research", "--quick", "--out", tmp_path]
    subprocess.run(command, cwd=ROOT / "scripts", check=True, capture_output=True, timeout=600)
    for folder in ("data/findings", "data/records", "docs/plots"):
        assert sorted(os.listdir(tmp_path / folder)) == sorted(os.listdir(ROOT / folder))
    assert json.loads((tmp_path / "data/findings/totals.json").read_text())["highest"] == 181
