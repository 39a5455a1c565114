"""From a mechanism's file to its equations of motion."""
