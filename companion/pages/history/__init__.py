"""Past games and players, and moving them between devices."""
