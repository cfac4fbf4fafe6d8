"""What the site is measured on: a rendered game in a phone's photos, and a backup of years of such games."""

import io
import json
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from companion.pages.app import create_app
from companion.pages.host import Host
from datasets.drawing import to_bytes
from datasets.games import random_game
from datasets.light import as_jpeg
from datasets.photographer import Photographer
from datasets.sample_game import sample_deck
from datasets.surfaces import wood

GAMES, STORED_TURNS = 300, 24
SETUP = {"players": ["A", "B"], "deck": "learn", "target": 500}
LARGE_TURN = 12  # which also has a photo of 48 megapixels


@dataclass(frozen=True)
class Material:
    folder: Path

    @property
    def turns(self) -> list[tuple[Path, int, int]]:
        """Each photo, the tiles in it, and the points that it scores."""
        listed = json.loads((self.folder / "turns.json").read_bytes())
        return [(self.folder / f"{number}.jpg", tiles, points) for number, (tiles, points) in enumerate(listed)]

    @property
    def large_photo(self) -> Path:
        return self.folder / "large.jpg"

    @property
    def backup(self) -> Path:
        return self.folder / "backup.zip"

    def make(self) -> None:
        """Whatever the folder lacks."""
        self.folder.mkdir(parents=True, exist_ok=True)
        if not (self.folder / "turns.json").exists():
            self._photograph()
        if not self.backup.exists():
            self._copy_game(self._played())

    def _photograph(self) -> None:
        rng, listed = np.random.default_rng([3, 1]), []
        photographer = Photographer(rng, sample_deck(), wood(rng))
        # Grain at full size makes the file as costly to decode as a phone's.
        grain = rng.normal(0, 2, (3000, 4000, 1)).astype(np.float32)
        for number, turn in enumerate(list(random_game(rng))):
            scene = photographer.photo({**turn.board, **turn.play}, tilt=number % 4 * 10, side=100 * number)
            jpeg = as_jpeg(to_bytes(cv2.resize(scene.photo, (4000, 3000)) + grain), 92)
            (self.folder / f"{number}.jpg").write_bytes(jpeg)
            if number == LARGE_TURN:
                large = cv2.resize(scene.photo, (8000, 6000)) + np.tile(grain, (2, 2, 1))
                self.large_photo.write_bytes(as_jpeg(to_bytes(large), 92))
            listed.append((len(turn.board) + len(turn.play), turn.verdict.points))
        (self.folder / "turns.json").write_text(json.dumps(listed))

    def _played(self) -> bytes:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            laptop = create_app(Host(), Path(folder)).test_client()
            url = "/api/matches/" + laptop.post("/api/matches", json=SETUP).get_json()["id"]
            for photo, _, _ in self.turns[:STORED_TURNS]:
                state = laptop.post(f"{url}/photo", data=photo.read_bytes()).get_json()
                while state["screen"] == "question":
                    state = laptop.post(f"{url}/actions", json={"action": "go_on"}).get_json()
            laptop.post(f"{url}/actions", json={"action": "move", "move": {"kind": "end", "how": "agreed"}})
            return bytes(laptop.get("/export/backup.zip").data)

    def _copy_game(self, backup: bytes) -> None:
        with zipfile.ZipFile(io.BytesIO(backup)) as one, zipfile.ZipFile(self.backup, "w") as many:
            [match] = (contents := json.loads(one.read("backup.json")))["matches"]
            copies = [f"{number:012x}" for number in range(GAMES)]
            many.writestr("backup.json", json.dumps(contents | {"matches": copies}))
            members = {name: one.read(name) for name in one.namelist() if name != "backup.json"}
            # A game at a time, as the product writes one.
            for copy in copies:
                for name, data in members.items():
                    if match in name or copy == copies[0]:
                        many.writestr(name.replace(match, copy), data.replace(match.encode(), copy.encode()))
