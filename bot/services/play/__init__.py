"""Finding a game: the queue, challenges, teams and puzzles."""
