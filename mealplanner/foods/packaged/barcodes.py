"""The numbers under barcodes. EAN-13, EAN-8, UPC-A, UPC-E and GTIN-14 all become one form, of 14 digits."""

import re
import unicodedata

LENGTH = 14
_PRINTED_LENGTHS = (8, 12, 13, 14)
_LONGEST_TEXT = 60
_SEPARATORS = re.compile(r"[\s\-‐-―]")


class BarcodeError(ValueError):
    """The message names the cause."""


def read_barcode(text: str) -> str:
    """The 14 digits of a number that was typed or scanned. A likely slip is a `BarcodeError`."""
    digits = digits_of(text)
    if not digits:
        raise BarcodeError("A barcode has only digits. Type the number that is printed under the bars.")
    if len(digits) not in _PRINTED_LENGTHS:
        raise BarcodeError(
            f"A barcode has 8, 12, 13 or 14 digits, and this has {len(digits)}. "
            "Include any small ones at its two ends."
        )
    if not checks_out(barcode := padded(digits)):
        raise BarcodeError("Those digits do not make a barcode, so one may be mistyped. Check them again.")
    return barcode


def is_barcode(text: str) -> bool:
    digits = digits_of(text)
    return len(digits) in _PRINTED_LENGTHS and checks_out(padded(digits))


def digits_of(text: str) -> str:
    """Empty unless the text is only digits, perhaps in groups, or after the (01) that cases print."""
    if len(text) > _LONGEST_TEXT:
        return ""
    digits = _SEPARATORS.sub("", unicodedata.normalize("NFKC", text)).removeprefix("(01)")
    return digits if digits.isascii() and digits.isdigit() else ""


def padded(digits: str) -> str:
    """With leading zeros, however many there were, and a UPC-E written out as its UPC-A.

    Eight digits that start with 0 can be both a UPC-E and a shop's own EAN-8. They are always taken as the
    UPC-E, so that a typed number and a photographed one agree.
    """
    as_given = digits.lstrip("0").zfill(LENGTH)
    short = as_given[-8:]
    if int(as_given) >= 2 * 10**7 or (short[0] == "1" and checks_out(as_given)):
        return as_given
    long = _written_out(short)
    return long if checks_out(long) and _shortened(long) == short else as_given


def checks_out(barcode: str) -> bool:
    weighted = sum(int(digit) * (3 if place % 2 else 1) for place, digit in enumerate(reversed(barcode)))
    return weighted % 10 == 0 and int(barcode) > 0


def printed_forms(barcode: str) -> list[str]:
    """The ways that a pack may print it, the likeliest first."""
    plain = next(barcode[-size:] for size in _PRINTED_LENGTHS if not barcode[:-size].strip("0"))
    short = _shortened(barcode)
    return [short, plain] if short and padded(short) == barcode and short != plain else [plain]


def printed(barcode: str) -> str:
    return printed_forms(barcode)[0] if barcode else ""


def _written_out(short: str) -> str:
    """A UPC-E's seventh digit says where its zeros were taken out."""
    rule = short[6]
    if rule in "012":
        body = f"{short[:3]}{rule}0000{short[3:6]}"
    elif rule in "34":
        kept = int(rule) + 1
        body = f"{short[:kept]}00000{short[kept:6]}"
    else:
        body = f"{short[:6]}0000{rule}"
    return f"00{body}{short[7]}"


def _shortened(barcode: str) -> str:
    """Its UPC-E, if it has one."""
    body, check = barcode[2:13], barcode[13]
    ways = (
        body[:3] + body[8:] + body[3],
        body[:4] + body[9:] + "3",
        body[:5] + body[10] + "4",
        body[:6] + body[10],
    )
    return next((way + check for way in ways if _written_out(way + check) == barcode and way[0] in "01"), "")
