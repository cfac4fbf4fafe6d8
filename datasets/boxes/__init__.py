"""What a publisher might print on the tiles. No emoji or icon set is used, since we measure on those."""
