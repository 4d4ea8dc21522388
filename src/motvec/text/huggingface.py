"""Our tokeniser as a `tokenizer.json` of Hugging Face's tokenizers library."""

from collections import defaultdict
from typing import Any

from motvec.text import french, spelling
from motvec.text.tokenizer import Tokenizer

Json = dict[str, Any]
CONTINUING = "##"  # marks a piece that does not start its word

_LETTERS = r"[^\W_]+(?:_+[^\W_]+)*"
_END = r"(?![\w·-]|'\w)"
_CLITICS = rf"(?:(?:{french.CLITICS}|qu'\w*|[mt][-']en|[mt]'y)(?:-|{_END}))+(?<!-)"
# One pattern does what `french.words` does by peeling runs.
_TOKEN = "|".join(
    [
        r"<(?:url|email|phone)>|[%€$£]",
        rf"(?i:{french.WHOLE.pattern}){_END}",
        rf"(?i:{french.ELISION.pattern})",
        rf"\d+(?=(?:-\d+)+{_END})",
        rf"{_LETTERS}(?:(?:['·]|(?<=\d)[.,](?=\d)|-(?!(?i:{_CLITICS}))){_LETTERS})*",
    ]
)


def tokenizer_json(tokenizer: Tokenizer, tokens: list[str], unknown: str) -> Json:
    is_french = tokenizer.rules == "french"
    pattern = _TOKEN if is_french else r"[^ \t\n\r\f\v]+"
    vocabulary = {token: number for number, token in enumerate(tokens)}
    return {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": _normalizer(tokenizer.lowercase) if is_french else None,
        "pre_tokenizer": {
            "type": "Split",
            "pattern": {"Regex": pattern},
            "behavior": "Removed",
            "invert": True,
        },
        "model": {
            "type": "WordPiece",
            "vocab": vocabulary,
            "unk_token": unknown,
            "continuing_subword_prefix": CONTINUING,
            "max_input_chars_per_word": max(french.MAX_LETTERS, *map(len, tokens)),
        },
    }


def _normalizer(lowercase: bool) -> Json:
    variants = defaultdict[str, str](str)
    for variant, standard in spelling.SAME_CHARACTER.items():
        variants[standard] += variant
    steps = [
        {"type": "NFC"},
        *(_replace(f"[{written}]", standard) for standard, written in variants.items()),
        *([{"type": "Lowercase"}] if lowercase else []),
        *([] if lowercase else [_replace(f"(?=O)(?i:{spelling.LIGATURE.pattern})", "Œ")]),
        _replace(f"(?i:{spelling.LIGATURE.pattern})", "œ"),
        _replace(r"(?i:(?<=aujourd') (?=hui\b)|(?<=quelqu') (?=une?\b))", ""),
        _replace(f"(?i:{french.URL.pattern})", " <url> "),
        _replace(rf"(?<![\w.+-]){french.EMAIL_PATTERN}", " <email> "),
        _replace(r"(?<=\d)(?<!\d{4})[\u00a0\u202f\u2009](?=\d{3}(?!\d))", ""),
        _replace(r"(?i:-t[-'](?=(?:ils?|elles?|on)\b))", " "),
    ]
    return {"type": "Sequence", "normalizers": steps}


def _replace(pattern: str, content: str) -> Json:
    return {"type": "Replace", "pattern": {"Regex": pattern}, "content": content}
