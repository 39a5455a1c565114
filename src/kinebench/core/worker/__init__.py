"""The second process in which a user's program runs, and the rows that it sends back."""
