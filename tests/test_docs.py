"""The manual's commands, code and links, run as they are written."""

import asyncio
import math
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from pytest import approx
from scipy import integrate, stats
from streamlit.proto.WidgetStates_pb2 import WidgetState
from test_random_walk import scene

from benchmarks.harness import serve
from benchmarks.viewer_client import viewing
from core.cli import main

ROOT = Path(__file__).parents[1]
DOCS = {path: path.read_text(encoding="utf-8") for path in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"))}
MANUAL = "\n".join(DOCS.values())


def python_in(name, index=0):
    return re.findall(r"```python\n(.*?)```", DOCS[ROOT / name], re.S)[index]


def anchors(path):
    return {re.sub(r"[^\w-]", "", title.lower().replace(" ", "-")) for title in re.findall(r"(?m)^#+ (.*)", DOCS[path])}


def test_links_between_the_docs():
    links = [(path, link) for path, text in DOCS.items() for link in re.findall(r"\]\((?!http)([^)]+)\)", text)]
    assert links
    for path, link in links:
        name, _, anchor = link.partition("#")
        target = (path.parent / name).resolve() if name else path
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


@pytest.mark.parametrize("command", re.findall(r"(?m)^nextprior (update .*)", MANUAL))
def test_commands(command, capsys):
    assert main(shlex.split(command)) == 0
    assert "Posterior after" in capsys.readouterr().out


def test_make_targets_exist():
    assert set(re.findall(r"(?m)(?:^|`)make ([\w-]+)", MANUAL)) <= set(
        re.findall(r"(?m)^([\w-]+):", (ROOT / "Makefile").read_text())
    )


def test_the_python_example():
    names = {}
    exec(python_in("README.md").replace("nextprior.core", "core"), names)
    assert names["trajectory"]["p"].mean == approx([2 / 4, 3 / 5, 4 / 6, 4 / 7, 5 / 8])


async def choose_gumbel(address):
    async with viewing(address, "", {"likelihood": "normal(sd=1)", "data": "simulate(mean=2,n=5)"}) as viewer:
        menu = next(each.selectbox for each in viewer.elements("selectbox") if each.selectbox.label == "Family")
        await viewer.rerun(WidgetState(id=menu.id, string_value="Gumbel"))
        return dict(viewer.query)["likelihood"], bool(scene(viewer))


async def choose_the_new_view(address):
    async with viewing(address, "predict", {"likelihood": "poisson", "data": "1 2"}) as viewer:
        group = viewer.elements("button_group")[0].button_group
        await viewer.rerun(WidgetState(id=group.id, string_array_value={"data": ["What the prior expects"]}))
        menu = next(each.selectbox for each in viewer.elements("selectbox") if each.selectbox.label == "Share covered")
        await viewer.rerun(WidgetState(id=menu.id, string_value="50%"))
        return dict(viewer.query)["show"], dict(viewer.query)["share"], bool(scene(viewer))


def test_a_family_takes_one_declaration_and_a_view_one_file(tmp_path):
    for name in ("core", "pages"):
        shutil.copytree(ROOT / name, tmp_path / name)
    with (tmp_path / "core/families/real.py").open("a", encoding="utf-8") as module:
        module.write(python_in("docs/architecture.md"))
    (tmp_path / "core/views/predict/expected.py").write_text(python_in("docs/architecture.md", 1), encoding="utf-8")
    registry = (ROOT / "core/views/registry.py").read_text(encoding="utf-8")
    registry = registry.replace("predict.CHECK,", 'predict.CHECK, "expected": expected.EXPECTED,')
    (tmp_path / "core/views/registry.py").write_text(f"from .predict import expected\n{registry}", encoding="utf-8")
    script = "from core import update; print(update('gumbel(scale=2)', 'gumbel(1,3)', [2, 7]).log_evidence[-1])"
    found = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path)
    evidence = integrate.quad(lambda m: stats.gumbel_r.pdf([2, 7], m, 2).prod() * stats.gumbel_r.pdf(m, 1, 3), -30, 30)
    assert math.exp(float(found)) == approx(evidence[0], rel=1e-6)
    with serve(shutil.copy(ROOT / "app.py", tmp_path)) as server:
        assert asyncio.run(choose_gumbel(server.address)) == ("gumbel(scale=1)", True)
        assert asyncio.run(choose_the_new_view(server.address)) == ("expected", "0.5", True)
