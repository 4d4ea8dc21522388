"""Personal identifiers, known by their shape and their checksum, so that part numbers stay."""

import re
from collections.abc import Callable
from importlib import import_module

IDENTIFIER = "<identifiant>"

_GAP = r"[ \xa0\u2009\u202f.-]"
_CARD = re.compile(r"(?:4\d|5[0-8]|2[2-7]|6\d|35)\d{14}(?:\d{3})?|3[47]\d{13}")  # by their issuers
_IBAN = re.compile(rf"(?<![0-9])[A-Za-z]{{2}} ?\d\d(?:{_GAP}?[A-Za-z0-9]){{11,30}}")
_NUMBER = re.compile(rf"\d(?:{_GAP}?(?:\d|(?<=2)[ABab])|[A-Z](?=\d{{0,9}}{_GAP}?\d\d\b)){{8,30}}")
_GROUP = re.compile(r"[^\W_]+")
_LONGEST = 34
_NIR = re.compile(r"[12]\d\d(?:0[1-9]|1[0-2])")  # sex, year and month of birth
_NAMES_A_PERSONS = re.compile(
    r"(?i)\b(?:numéro(?: est)?|nir|insee|s[ée]cu\w*|sociale|vitale)\W{1,4}$"
)
_NAMES_A_SIN = re.compile(r"\b(?:NAS|SIN|(?i:assurance sociale))\b[^\d]{0,30}$")
_BELGIAN = re.compile(r"\d\d\D\d\d\D\d\d\D\d{3}\D\d\d|\d{6}\D\d{3}\D?\d\d|\d{11}")


def without_identifiers(line: str) -> str:
    if not _NUMBER.search(line):  # an IBAN holds such a run too
        return line
    return _replaced(_NUMBER, _is_personal, _replaced(_IBAN, _is_iban, line))


def _replaced(shape: re.Pattern[str], is_valid: Callable[[str, str], bool], line: str) -> str:
    """An identifier may be only some of the groups that match, as when a date follows it."""
    pieces, done, position = [], 0, 0
    while found := shape.search(line, position):
        start = found.start()
        groups = list(_GROUP.finditer(line, start, start + 2 * _LONGEST + 1))
        ends = [group.end() for group in groups if group.end() <= found.end()]
        before = line[max(0, start - 60) : start]
        end = next((end for end in reversed(ends) if is_valid(line[start:end], before)), None)
        if end:
            pieces += [line[done:start], IDENTIFIER]
            done = end
        position = end or _GROUP.match(line, start).end()  # type: ignore[union-attr]
    return "".join([*pieces, line[done:]])


def _is_iban(written: str, _: str) -> bool:
    return len(number := _compact(written)) >= 15 and _passes("iban", number, check_country=False)


def _is_personal(written: str, before: str) -> bool:
    number = _compact(written)
    if before[-1:].isalpha() and before[-2:].isupper() and len(number) < 15:
        return False  # the end of a reference
    if _CARD.fullmatch(number) and _passes("luhn", number):
        return True
    match len(number):
        case 23:  # a RIB: an IBAN without its first four characters
            return _is_rib(number)
        case 15:
            is_mistyped = _NIR.match(number) and _NAMES_A_PERSONS.search(before)  # as telling
            return bool(is_mistyped) or (number[0] in "123478" and _passes("fr.nir", number))
        case 13 if _passes("ch.ssn", number):  # an EAN too, but no product's starts so
            return True
        case 13:
            return _passes("fr.nif", number) and (
                "fiscal" in before.lower() or not _passes("ean", number)
            )
        case 11 if _BELGIAN.fullmatch(written):
            return _passes("be.ssn", number)
        case 9:  # a tenth of all numbers pass, and so does every SIREN
            return bool(_NAMES_A_SIN.search(before)) and _passes("luhn", number)
    return False


def _is_rib(number: str) -> bool:
    digits = number.translate(
        str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZ", "12345678912345678923456789")
    )
    return int(digits) % 97 == 0 and int(digits) > 0


def _compact(written: str) -> str:
    return "".join(_GROUP.findall(written)).upper()


def _passes(scheme: str, number: str, **options: bool) -> bool:
    return bool(import_module(f"stdnum.{scheme}").is_valid(number, **options))
