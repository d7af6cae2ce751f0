"""Web pages: Jinja2 templates and one style sheet, made into single files that need no network."""
