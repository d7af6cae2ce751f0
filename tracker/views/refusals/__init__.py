"""The words of each refusal: what was wrong, and what to do instead."""
