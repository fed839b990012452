"""Finds a barcode in a phone's photo. The photo is not kept."""

from collections.abc import Iterator
from typing import IO

import zxingcpp
from PIL import Image, ImageFilter, ImageOps

from mealplanner.foods import barcodes
from mealplanner.recipes.photos import MAX_PHOTO_BYTES, PhotoError, open_photo

_LONGEST_SIDE = 2000
_FORMATS = zxingcpp.barcode_formats_from_str("EAN13,EAN8,UPCA,UPCE")
# The reader scans along rows and columns, and a line of it must cross every bar.
_TURNS = (0, 45, 22, 68)
_SHARPENINGS = (None, ImageFilter.UnsharpMask(3, 300, 0), ImageFilter.UnsharpMask(6, 400, 0))


def barcode_in(photo: IO[bytes]) -> str:
    """Its 14 digits. Anything else is a `BarcodeError`."""
    try:
        image = open_photo(photo.read(MAX_PHOTO_BYTES + 1), _LONGEST_SIDE)
    except PhotoError as error:
        raise barcodes.BarcodeError(str(error)) from None
    found = next(filter(None, map(_read, _attempts(image))), set())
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
