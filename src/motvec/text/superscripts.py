"""What raised characters are to the word before them: its ending, a power, or a note's call."""

import re

_ENDING = re.compile(
    r"(?i)\s*(?:i?[eèé]?[mr]es?|[eè]s?|i?ers?|n?de?s?|lles?|gr|[ort]s?|ies?|té)\b.*"
)
_ABBREVIATED = re.compile(r"(?:\d|\b(?:[IVXLC]+|[ivx]+|[A-Z]+|[nrv]))$")
_UNIT = re.compile(r"(?<![^\W\d])[kcdmµ]?m$")
_TEN = re.compile(r"(?<![\d,.])10$")
_CALL = re.compile(r"[\s\d,;*†‡()\[\]–-]+|\s*[(\[]?(?:[a-z]|[ivx]+|note \d+)[)\]]?\s*")
_RAISED_FIGURES = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")


def as_written(before: str, raised: str) -> str:
    """XIX^e gives XIXe, and m^2 gives m². The call of a note is left out."""
    before = before[-20:]
    if _ABBREVIATED.search(before) and _ENDING.fullmatch(raised):
        return raised
    is_power = _TEN.search(before) and re.fullmatch(r"[-−]?\d{1,2}\s*", raised)
    if is_power or (_UNIT.search(before) and raised.strip() in ("2", "3")):
        return raised.translate(_RAISED_FIGURES)
    if _CALL.fullmatch(raised):
        return " " if raised[-1].isspace() else ""
    return f" {raised}"
