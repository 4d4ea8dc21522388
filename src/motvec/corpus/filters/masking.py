"""Replace e-mail addresses, telephone numbers and personal identifiers by marks."""

import re

from motvec.corpus.filters.identifiers import without_identifiers
from motvec.text.french import EMAIL_PATTERN

EMAIL, PHONE = "<email>", "<phone>"

_AT = r"(?:@| ?[\[(](?i:at|arobase)[\])] ?)"
_DOT = r"(?:\.| ?[\[(](?i:dot|point)[\])] ?)"
_SPELT_OUT = EMAIL_PATTERN.replace("@", _AT).replace(r"\.", _DOT)
_EMAIL = re.compile(rf"(?<![\w.+-]){_SPELT_OUT}(?<=[a-zA-Z]{{2}})(?![^\W_])")  # not vue@3.4
_AT_IN_WORDS = re.compile(r"[\[(](?:at|AT|arobase)[\])]")

_SPACE = r"[ \xa0\u2009\u202f]"
_GAP = r"[ \xa0\u2009\u202f.\u2011-]"
_SHAPES = [
    rf"(?:\(?(?:\+|00){_SPACE}?33\)?{_GAP}?(?:\(0\){_SPACE}?|0)?)[1-9](?:{_GAP}?\d){{8}}",
    # With dots or hyphens, one kind throughout: 01.02.20-03.04 is a span of dates.
    rf"0[1-9](?:(?:{_SPACE}?\d\d){{4}}|(?:\.\d\d){{4}}|(?:[\u2011-]\d\d){{4}})",
    rf"0{_GAP}?8{_GAP}?\d\d(?:(?:{_GAP}\d{{3}}){{2}}|(?:{_GAP}\d\d){{3}})",  # 0 800 123 456
    r"0[1-9]\d{0,2}[ /]\d{2,3}(?:[ .]\d\d){2}",  # Belgium and Switzerland: 02/123.45.67
    # Canada: (514) 555-0142
    rf"(?:\+?1{_GAP})?(?:\([2-9]\d\d\){_SPACE}?|[2-9]\d\d{_GAP})[2-9]\d\d[.\u2011-]\d{{4}}",
    rf"(?:\+[1-9]\d{{0,2}}|\(\+[1-9]\d{{0,2}}\))(?:{_SPACE}?\(0\))?(?:{_GAP}?\d){{8,11}}",
    rf"00{_SPACE}?[1-9]\d{{0,2}}{_SPACE}\d(?:{_GAP}?\d){{5,10}}",
]
_PHONE = re.compile(rf"(?<![\w+])(?<!\d[.,-])(?:{'|'.join(_SHAPES)})(?!\w|[.,-]\d)")
# Every number above holds eight figures in a row, gaps aside, which is quicker to look for.
_TO_ZEROS, _EIGHT_ZEROS = bytes.maketrans(b"123456789", b"0" * 9), b"0" * 8
_GAP_BYTES = " \xa0\u2009\u202f.\u2011-/)".encode()
_THOUSANDS = re.compile(rf"\+\d{{1,3}}(?:{_GAP}\d{{3}})+")
_CODES_BEFORE_THREES = re.compile(r"\+(?:33|34|351|352|377)\D")  # +352 621 123 456
_UNIT = re.compile(rf"{_SPACE}?(?:[€$£%]|euros?\b|dollars?\b|francs?\b)")
# What may stand before a run of ten digits that is something else. A book may have several ISBNs.
_REFERENCE = re.compile(
    r"\b(?:isbn(?:[\s\d.,:x-]|et|ou)*|(?:ean|sire[nt]|iban|réf(?:érence)?|commande|facture|contrat)"
    r"[\s.:]*(?:n[°º][\s:]*)?)$",
    re.IGNORECASE,
)
_REFERENCE_CHARACTERS = 80


def masked(line: str) -> str:
    if "@" in line or (("(a" in line or "(A" in line or "[" in line) and _AT_IN_WORDS.search(line)):
        line = _EMAIL.sub(EMAIL, line)
    if _EIGHT_ZEROS not in line.encode(errors="replace").translate(_TO_ZEROS, _GAP_BYTES):
        return line
    return _PHONE.sub(_mask_of, without_identifiers(line))


def masked_block(block: bytes) -> bytes:
    """Many lines of UTF-8 at once. E-mail addresses are left to the tokeniser, which masks them."""
    figures = block.translate(_TO_ZEROS, _GAP_BYTES)
    if _EIGHT_ZEROS not in figures:
        return block
    lines = zip(block.split(b"\n"), figures.split(b"\n"), strict=True)
    return b"\n".join(
        masked(line.decode()).encode() if _EIGHT_ZEROS in own else line for line, own in lines
    )


def _mask_of(number: re.Match[str]) -> str:
    line, digits = number.string, number[0]
    is_amount = _UNIT.match(line, number.end()) or (
        _THOUSANDS.fullmatch(digits) and not _CODES_BEFORE_THREES.match(digits)
    )
    is_reference = digits.isdecimal() and _REFERENCE.search(
        line, max(0, number.start() - _REFERENCE_CHARACTERS), number.start()
    )
    return digits if is_amount or is_reference else PHONE
