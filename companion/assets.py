"""Where the shipped files are: inside the package when it is installed, and beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE if (_PACKAGE / "web").is_dir() else _PACKAGE.parent
MODELS, WEB = _ROOT / "models", _ROOT / "web"
