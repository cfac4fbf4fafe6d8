"""Files named on the command line. A Windows shell leaves wildcards for the program to expand."""

import glob
import re
from pathlib import Path

import click


def expanded(_context: click.Context, _argument: click.Parameter, names: tuple[str, ...]) -> tuple[Path, ...]:
    paths: list[Path] = []
    for name in names:
        # Brackets are plain characters to a Windows shell.
        pattern = str(Path(name).expanduser()).replace("[", "[[]")
        found = [name] if Path(name).exists() else sorted(glob.glob(pattern), key=_by_number)  # noqa: PTH207
        if not found or any(Path(each).is_dir() for each in found):
            raise click.BadParameter(
                f"{name} is a folder: name the files in it." if found else f"{name} does not exist."
            )
        paths += map(Path, found)
    return tuple(paths)


def _by_number(name: str) -> list[int | str]:
    """2.jpg comes before 10.jpg."""
    return [int(part) if index % 2 else part.casefold() for index, part in enumerate(re.split(r"([0-9]+)", name))]
