"""Playing a trial or a game: here, in a worker, or live."""
