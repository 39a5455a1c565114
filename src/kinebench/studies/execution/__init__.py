"""Playing a study's trials, on this computer's cores or on a cluster."""
