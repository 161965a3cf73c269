"""Settings for both the tests and nbval's run of `solutions/`."""

import os

os.environ["COURSE_OFFLINE"] = "1"


def pytest_collectstart(collector):
    # A figure's HTML holds its pixels, which differ between machines. Its text is compared.
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("text/html",)
