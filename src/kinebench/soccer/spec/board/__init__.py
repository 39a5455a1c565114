"""The `[board]` table: which board runs a sketch, and what is wired to it."""
