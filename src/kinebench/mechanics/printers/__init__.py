"""A mechanism's equations for people to read, and as code for other programs to run."""
