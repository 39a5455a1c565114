"""Settings: their declarations, and the TOML files and options that give their values."""
