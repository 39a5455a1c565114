"""A mechanism's motion: its start, its solution and the columns of its trace."""
