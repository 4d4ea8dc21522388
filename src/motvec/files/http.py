"""The parts of HTTP that downloads and the crawler share."""

import re
import time
from email.utils import mktime_tz, parsedate_tz

_MAX_RETRY_AFTER = 30 * 86400  # seconds; a longer wait is a server's mistake


def retry_after(header: str | None) -> float:
    """The seconds to wait, which Retry-After gives as a number or as a date; 0 if it does not."""
    value = (header or "").strip()
    try:
        date = parsedate_tz(value)
        is_number = re.fullmatch(r"[0-9]+(?:\.[0-9]+)?", value)
        seconds = float(value) if is_number else mktime_tz(date) - time.time() if date else 0
    except (ValueError, OverflowError):
        return 0
    return min(seconds, _MAX_RETRY_AFTER)
