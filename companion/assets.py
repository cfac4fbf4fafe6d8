"""Where the shipped files are: inside the package when it is installed, and beside it in a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).parent
_ROOT = PACKAGE if (PACKAGE / "web").is_dir() else PACKAGE.parent
MODELS, WEB = _ROOT / "models", _ROOT / "web"
