"""Why an address gave no page. Scripts read these names in the report."""

from enum import StrEnum


class Refusal(StrEnum):
    # The site's wishes
    ROBOTS = "robots.txt"
    RESERVED = "mining reserved"
    NOINDEX = "noindex"
    NOFOLLOW = "nofollow"
    # The site's answers
    REDIRECT = "redirect"
    HTTP_ERROR = "HTTP error"
    FAILED = "failed"
    NOT_TEXT = "not text"
    UNDECODABLE = "undecodable"
    # Our limits
    OUT_OF_SCOPE = "out of scope"
    PRIVATE = "private address"
    TRAP = "trap"
    TOO_LARGE = "too large"
    TOO_MANY_REDIRECTS = "too many redirects"
    TOO_DEEP = "too deep"
    BARREN = "no new French"
    HOST_FULL = "host's page limit"
