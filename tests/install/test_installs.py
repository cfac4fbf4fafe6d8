"""Each way of getting the program, in a new environment outside the checkout. `make test-installs` runs these."""

import os
import shlex
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from tests.support.servers import serve_command

ROOT = Path(__file__).parents[2]
# Python runs this at start-up. Any attempt to reach or look up another computer ends the server.
NO_NETWORK = """
import os, sys
def refuse(event, values):
    target = {"socket.connect": -1, "socket.sendto": -1, "socket.getaddrinfo": 0, "socket.gethostbyname": 0}.get(event)
    if target is not None and "127.0.0.1" not in str(values[target]):
        os._exit(70)
sys.addaudithook(refuse)
"""


def run(*command, **options):
    subprocess.run(list(map(str, command)), check=True, **options)


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """The working tree as git would give it to someone else: without what git ignores."""
    copy, clone = tmp_path_factory.mktemp("copy"), tmp_path_factory.mktemp("clone")
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".git", ".venv*", "build"), dirs_exist_ok=True)
    git = ["git", "-C", copy, "-c", "user.name=test", "-c", "user.email=test@localhost"]
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "All of it"], ["clone", "-q", ".", clone]):
        run(*git, *step)
    return clone


def plays_the_sample_game(program, folder, **popen):
    with serve_command(folder / "data", program=program, **popen) as site:
        match = site.call("/api/sample", {})["id"]
        for _ in range(8):
            if (state := site.call(f"/api/matches/{match}/sample-photo", {}))["screen"] == "illegal":
                site.act(match, "take_back")
        assert state["totals"] == {"Ana": 13, "Luis": 23}
        assert b"Anota" in site.ask("GET", f"/matches/{match}?lang=es")[1].title()
        assert [site.ask("GET", path)[0] for path in ("/static/js/main.js", "/print/a4.pdf")] == [200, 200]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_serves_the_sample_game_with_no_torch_and_no_network(source, clone, tmp_path):
    venv.create(tmp_path / "env")
    scripts = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    wanted = f"git+{clone.as_uri()}"
    if source == "wheel":
        run(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, clone)
        (wanted,) = tmp_path.glob("*.whl")
    run(sys.executable, "-m", "pip", "--python", scripts / "python", "install", "-q", "--no-compile", wanted)
    (packages,) = (tmp_path / "env").rglob("site-packages")
    assert {"torch", "ultralytics", "web", "models", "datasets"}.isdisjoint(path.name for path in packages.iterdir())
    (packages / "sitecustomize.py").write_text(NO_NETWORK)
    plays_the_sample_game([scripts / "facegram"], tmp_path, cwd=tmp_path)


def test_the_readmes_line_for_those_with_no_make(clone, tmp_path):
    (line,) = (line for line in (ROOT / "README.md").read_text("utf-8").split("`") if line.startswith("uv run "))
    uv, *rest, serve = shlex.split(line)
    assert serve == "serve"
    plays_the_sample_game([Path(sys.executable).with_name(uv), *rest], tmp_path, cwd=clone)
