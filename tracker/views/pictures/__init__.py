"""Pictures. Each is defined once, as Altair panels, for files, pages and notebooks alike."""

from tracker.errors import missing_extra

try:
    import altair  # noqa: F401
    import jinja2  # noqa: F401
    import vl_convert  # noqa: F401
except ImportError:
    raise missing_extra("plot", "A picture or a report") from None
