"""The `facegram` command, run in this process."""

import json

from click.testing import CliRunner

from companion.cli import main


def run(*arguments, **options):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **options)


def answers(*arguments):
    result = run(*arguments, "--json")
    assert result.exit_code == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]
