"""The READMEs' examples, run as they are written."""

import re
import shlex
import shutil

import pytest
from click.testing import CliRunner

from companion.assets import WEB
from companion.cli import main

ROOT = WEB.parent
READMES = ["README.md", "README.es.md"]


@pytest.mark.parametrize("name", READMES)
def test_each_example_prints_what_the_readme_shows(name, tmp_path, monkeypatch):
    shutil.copytree(WEB / "sample", tmp_path / "web" / "sample")
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"^\$ facegram (.*)\n((?:[^$`].*\n)*)", (ROOT / name).read_text("utf-8"), re.MULTILINE)
    assert examples
    for command, shown in examples:
        result = CliRunner().invoke(main, shlex.split(command), catch_exceptions=False)
        assert (result.exit_code, result.stdout) == (0, shown)


def test_every_link_in_the_manual_leads_somewhere():
    for page in [*map(ROOT.joinpath, READMES), *ROOT.glob("docs/*.md"), ROOT / "models" / "README.md"]:
        for target in re.findall(r'(?:\]\(|src=")([^)"#:]+)[)"#]', page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page.name, target)
