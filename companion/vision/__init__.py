"""From the bytes of a photo to the tiles of a turn. Knows nothing of players or HTTP."""
