import os
import shutil
import subprocess
from pathlib import Path

import pytest


@pytest.mark.skipif(not shutil.which("node") and not os.environ.get("CI"), reason="These tests need Node.js.")
def test_the_players_own_tests_pass():
    done = subprocess.run(["node", "--test"], cwd=Path(__file__).parent / "player", capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
