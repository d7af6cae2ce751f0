"""The words and tables of each result."""
