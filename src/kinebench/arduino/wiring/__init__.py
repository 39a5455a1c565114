"""Finding out what a sketch is wired to, by running it."""

from kinebench.core.extras import require

require("arduino")
