"""Lines and groups of cells."""

from collections.abc import Collection, Container, Iterable

from companion.game.tiles import Cell

Line = tuple[Cell, ...]  # an unbroken run of two or more tiles, in order
ACROSS, DOWN = (0, 1), (1, 0)


def neighbours(cell: Cell) -> list[Cell]:
    row, col = cell
    return [(row, col + 1), (row + 1, col), (row, col - 1), (row - 1, col)]


def run_through(cells: Container[Cell], cell: Cell, step: Cell) -> tuple[Cell, ...]:
    """The unbroken run that holds the cell, however short."""
    row, col = cell
    while (row - step[0], col - step[1]) in cells:
        row, col = row - step[0], col - step[1]
    run = []
    while (row, col) in cells:
        run.append((row, col))
        row, col = row + step[0], col + step[1]
    return tuple(run)


def lines_through(cells: Container[Cell], chosen: Iterable[Cell]) -> list[Line]:
    runs = dict.fromkeys(run_through(cells, cell, step) for cell in sorted(chosen) for step in (ACROSS, DOWN))
    return [run for run in runs if len(run) > 1]


def older_runs(line: Line, new: Container[Cell]) -> list[list[Cell]]:
    """The parts of a line that lay there before the new tiles joined them."""
    runs: list[list[Cell]] = [[]]
    for cell in line:
        if cell in new:
            runs.append([])
        else:
            runs[-1].append(cell)
    return [run for run in runs if run]


def groups(cells: Collection[Cell]) -> list[set[Cell]]:
    """The edge-connected groups, largest first."""
    left, found = set(cells), []
    while left:
        group = [min(left)]
        left.remove(group[0])
        for cell in group:
            joined = left.intersection(neighbours(cell))
            left -= joined
            group.extend(joined)
        found.append(set(group))
    return sorted(found, key=len, reverse=True)
