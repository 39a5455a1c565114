"""The files of the user's folder, with the edits that a tab has not saved yet."""
