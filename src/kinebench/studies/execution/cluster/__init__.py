"""A study's trials on Dask, whose workers have Kinebench but none of the user's files."""
