"""QR codes, for the page to draw."""

from functools import lru_cache
from itertools import groupby

import qrcode


@lru_cache(maxsize=16)
def qr_code(text: str, correction: int = qrcode.ERROR_CORRECT_M) -> tuple[int, str]:
    """The code's width in modules, and an SVG path of its dark ones."""
    # Trying all eight masks takes seconds on a phone, and gains nothing on a key or on deflated data.
    code = qrcode.QRCode(border=4, error_correction=correction, mask_pattern=2)
    code.add_data(text)
    rows, path = code.get_matrix(), []
    for y, row in enumerate(rows):
        x = 0
        for dark, run in groupby(row):
            width = len(list(run))
            path += [f"M{x} {y}h{width}v1h-{width}z"] if dark else []
            x += width
    return len(rows), "".join(path)
