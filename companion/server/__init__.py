"""The page and its JSON routes. Routes parse, call one function, and render."""
