import os
import re
import subprocess
import sys

from deskgym.browser.discovery import find_browser
from deskgym.paths import SERVER_ROOT


def test_a_plain_playwright_script_plays_records_and_aborts(server):
    variables = {
        "DESKGYM_URL": server.control_url,
        "DESKGYM_TOKEN": server.token,
        "DESKGYM_BROWSER": find_browser(),
    }
    script = SERVER_ROOT / "examples/own_playwright.py"
    done = subprocess.run(
        [sys.executable, script], env=os.environ | variables, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert re.findall(r"^(PASSED|FAILED|ERRORED) ", done.stdout, re.MULTILINE) == ["PASSED", "ERRORED"]
    assert re.search(r"Recorded [1-9]\d* steps", done.stdout)
