"""Training and export of the shipped networks. Run as `python -m models`."""

import os
from pathlib import Path

# Ultralytics reads these on import. Without them it looks up hosts and installs packages.
os.environ.setdefault("YOLO_OFFLINE", "1")
os.environ.setdefault("YOLO_AUTOINSTALL", "false")
_settings = Path(__file__).parent.parent / "build" / "ultralytics"
_settings.mkdir(parents=True, exist_ok=True)
os.environ.setdefault("YOLO_CONFIG_DIR", str(_settings))
