"""Photos. A recipe's is drawn anew as a JPEG, which also drops the place where it was taken."""

import io
import threading
import uuid
from contextlib import nullcontext
from functools import lru_cache

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from PIL import Image, ImageOps
from PIL.JpegImagePlugin import JpegImageFile

from mealplanner.recipes.formats.limits import MAX_PHOTO_BYTES
from mealplanner.tabular.source import size_text

__all__ = ["MAX_PHOTO_BYTES", "PhotoError", "open_photo", "prepare_photo", "smaller_photo", "store_photo"]

# Each is what its decoder can open in 300 MB. Only a JPEG can be shrunk while it is decoded.
MOST_MEGAPIXELS = {"JPEG": 65, "PNG": 25, "GIF": 25, "WEBP": 13, "AVIF": 9}
MOST_MEGAPIXELS_HELD_WHOLE = 25
MOST_PIXELS_A_SIDE = 30_000

_LONGEST_SIDE = 1400
_HEIC_BRANDS = (b"heic", b"heix", b"hevc", b"heim", b"heis")
_ONE_AT_A_TIME = threading.Lock()


class PhotoError(ValueError):
    """The message names the cause."""


def open_photo(content: bytes, longest_side: int = _LONGEST_SIDE) -> Image.Image:
    """Upright, in RGB on white, and no larger than this. The bound on memory holds up to a side of 2,000."""
    if len(content) > MAX_PHOTO_BYTES:
        raise PhotoError(f"A photo can be at most {size_text(MAX_PHOTO_BYTES)}.")
    try:
        with nullcontext() if _is_small_jpeg(content) else _ONE_AT_A_TIME:
            image = _shrunk(content, longest_side)
            ImageOps.exif_transpose(image, in_place=True)
            if not image.has_transparency_data:
                return image.convert("RGB")
            image, on_white = image.convert("RGBA"), Image.new("RGB", image.size, "white")
            on_white.paste(image, mask=image)
            return on_white
    except PhotoError:
        raise
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise PhotoError(f"A photo can have at most {MOST_MEGAPIXELS['JPEG']} megapixels.") from None
    except (OSError, ValueError, SyntaxError, KeyError, RuntimeError):
        if content[4:8] == b"ftyp" and any(brand in content[8:40] for brand in _HEIC_BRANDS):
            raise PhotoError(
                "This photo is in HEIC format, which cannot be read here. Save it as a JPEG, "
                "or set the camera to take JPEGs (“Most Compatible” on an iPhone)."
            ) from None
        raise PhotoError("This is not a photo that can be read. Use a JPEG, PNG or WebP file.") from None


def _is_small_jpeg(content: bytes) -> bool:
    """As a stored photo is. It takes little memory, so it need not wait behind someone's upload."""
    if not content.startswith(b"\xff\xd8\xff"):
        return False
    with Image.open(io.BytesIO(content), formats=["JPEG"]) as image:
        return max(image.size) <= _LONGEST_SIDE


def _shrunk(content: bytes, longest_side: int) -> Image.Image:
    stream = io.BytesIO(content)
    with Image.open(stream, formats=list(MOST_MEGAPIXELS)) as image:
        _refuse_if_costly(image, header=content[max(0, stream.tell() - 20) : stream.tell()])
        scale = min(1.0, longest_side / max(image.size))
        size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
        image.draft(None, size)
        return image.resize(size, Image.Resampling.BICUBIC, reducing_gap=2.0)


def _refuse_if_costly(image: Image.Image, header: bytes) -> None:
    if not isinstance(image, JpegImageFile):
        kind, most = f"A photo in {image.format} format", MOST_MEGAPIXELS[str(image.format)]
    elif _is_held_whole(image, header):
        kind, most = "A progressive JPEG with colour at full detail", MOST_MEGAPIXELS_HELD_WHOLE
    else:
        kind, most = "A photo", MOST_MEGAPIXELS["JPEG"]
    size = f"{image.width:,} by {image.height:,} pixels"
    if image.width * image.height > most * 1_000_000:
        advice = "" if most == MOST_MEGAPIXELS["JPEG"] else ", or save it as an ordinary JPEG"
        raise PhotoError(
            f"{kind} can have at most {most} megapixels, and this is {size}. Make it smaller{advice}."
        )
    if max(image.size) > MOST_PIXELS_A_SIDE:
        raise PhotoError(
            f"A photo can have at most {MOST_PIXELS_A_SIDE:,} pixels a side, and this is {size}."
        )


def _is_held_whole(image: JpegImageFile, header: bytes) -> bool:
    """A JPEG in several scans keeps every sample in memory. `header` ends with that of the first scan."""
    scan_of_all_colours = b"\xff\xda\0" + bytes([6 + 2 * image.layers, image.layers])
    samples = [across * down for _, across, down, _ in image.layer]
    in_several_scans = "progressive" in image.info or scan_of_all_colours not in header
    return in_several_scans and sum(samples) > 1.5 * max(samples)


def prepare_photo(content: bytes, longest_side: int = _LONGEST_SIDE) -> bytes:
    image, output = open_photo(content, longest_side), io.BytesIO()
    image.info.clear()  # a JPEG's comment would be saved again
    image.save(output, "JPEG", quality=82)
    return output.getvalue()


def smaller_photo(name: str, longest_side: int) -> bytes:
    """Of a stored one. The latest are remembered: no name is used for a second photo."""
    return _smaller(name, default_storage.size(name), longest_side)


@lru_cache(maxsize=256)
def _smaller(name: str, size: int, longest_side: int) -> bytes:
    with default_storage.open(name, "rb") as file:
        return prepare_photo(file.read(), longest_side)


def store_photo(prepared: bytes) -> str:
    """Store what `prepare_photo` gave, and return the name for `Recipe.photo`."""
    return default_storage.save(f"photos/{uuid.uuid4().hex}.jpg", ContentFile(prepared))
