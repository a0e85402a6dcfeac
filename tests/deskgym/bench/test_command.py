import json
import sys
from pathlib import Path

import pytest

from deskgym.bench.suite import IN_THE_SERVER, Size, run
from deskgym.cli.bench import _print
from deskgym.errors import BadInput


def test_the_servers_benchmarks_report_sound_figures(cli, capsys):
    done = cli("bench", *IN_THE_SERVER, "--tasks", "1", "--growth", "1", "--json")
    assert done.returncode == 0, done.stderr
    measured = json.loads(done.stdout)
    assert tuple(measured) == IN_THE_SERVER
    for name, figure in measured.items():
        as_long = figure["ours"] / figure["baseline"]
        assert figure["ratio"] == pytest.approx(1 / as_long if name == "reset" else as_long)
        ours = figure["spread"]["ours"]
        assert 0 < ours["p25"] <= figure["ours"] <= ours["p75"]
    growth = measured["page_growth"]
    assert list(growth["details"]["pages"]) == ["list", "search", "inbox", "week"]
    assert growth["ratio"] == max(page["ratio"] for page in growth["details"]["pages"].values())
    _print(measured)
    assert "page_growth.pages.week.ratio" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "python", "advice"),
    [
        ("stpe", None, "step"),
        ("step", "nowhere/python", "is not a program(.|\n)*--no-deps"),
        ("step", sys.executable, "can't run BrowserGym(.|\n)*--browsergym"),
    ],
    ids=["unknown name", "no such Python", "no BrowserGym in it"],
)
def test_bad_input_is_refused_with_advice(name, python, advice):
    with pytest.raises(BadInput, match=advice):
        run([name], Size(1, 1, 1, 1), python and Path(python), print)
