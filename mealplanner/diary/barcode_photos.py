"""Finds a barcode in a phone's photo. The photo is not kept."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import IO

import zxingcpp
from PIL import Image, ImageFilter, ImageOps

from mealplanner.foods.packaged import barcodes
from mealplanner.recipes.photos import MAX_PHOTO_BYTES, PhotoError, open_photo

_LONGEST_SIDE = 2000
_FORMATS = zxingcpp.barcode_formats_from_str("EAN13,EAN8,UPCA,UPCE")
# The reader scans along rows and columns, and a line of it must cross every bar.
_TURNS = (0, 45, 22, 68)
_CLEAR_LEAD = 3
_SHARPENINGS = (None, ImageFilter.UnsharpMask(3, 300, 0), ImageFilter.UnsharpMask(6, 400, 0))


def barcode_in(photo: IO[bytes]) -> str:
    """Its 14 digits. Anything else is a `BarcodeError`."""
    try:
        image = open_photo(photo.read(MAX_PHOTO_BYTES + 1), _LONGEST_SIDE)
    except PhotoError as error:
        raise barcodes.BarcodeError(str(error)) from None
    found = _agreed(map(_read, _attempts(image)))
    if len(found) > 1:
        numbers = " and ".join(sorted(map(barcodes.printed, found))[:3])
        raise barcodes.BarcodeError(
            f"That photo shows several barcodes, with {numbers}. Take or type just one."
        )
    if not found:
        raise barcodes.BarcodeError(
            "No barcode could be read in that photo. Try again with the bars flat, lit and in focus, "
            "or type the number."
        )
    return found.pop()


def _agreed(readings: Iterable[set[str]]) -> set[str]:
    """Two misread digits can pass the check digit, but are seldom misread alike in another attempt."""
    votes: Counter[str] = Counter()
    for reading in readings:
        votes.update(reading)
        first, second, *_ = *sorted(votes.values(), reverse=True), 0, 0
        if first - second >= _CLEAR_LEAD and not _is_short(leader := max(votes, key=votes.__getitem__)):
            return {leader}
    repeated = {barcode for barcode, count in votes.items() if count > 1}
    # Half of a long barcode can pass for a short one, and does so every time.
    likely = {barcode for barcode in repeated if not _is_short(barcode)} or repeated
    return {barcode for barcode in likely if 2 * votes[barcode] > max(votes[other] for other in likely)}


def _is_short(barcode: str) -> bool:
    return len(barcodes.printed(barcode)) == 8


def _attempts(image: Image.Image) -> Iterator[Image.Image]:
    """The cheapest and likeliest first."""
    grey = ImageOps.autocontrast(image.convert("L"))
    for sharpening in _SHARPENINGS:
        sharp = grey.filter(sharpening) if sharpening else grey
        for degrees in _TURNS:
            yield sharp.rotate(degrees, Image.Resampling.BILINEAR, expand=True, fillcolor=255)


def _read(image: Image.Image) -> set[str]:
    texts = (each.text for each in zxingcpp.read_barcodes(image, _FORMATS))
    return {barcodes.read_barcode(text) for text in texts if barcodes.is_barcode(text)}
