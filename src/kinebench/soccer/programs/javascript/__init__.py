"""Programs in JavaScript, run in QuickJS with no way out of it."""
