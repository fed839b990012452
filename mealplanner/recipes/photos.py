"""Recipe photos. Each is drawn anew as a JPEG, which also drops the place where it was taken."""

import io
import uuid

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from PIL import Image, ImageOps

MAX_PHOTO_BYTES = 15_000_000
_MAX_PIXELS = 60_000_000
_LONGEST_SIDE = 1400
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "AVIF")


class PhotoError(ValueError):
    """The message names the cause."""


def prepare_photo(content: bytes) -> bytes:
    if len(content) > MAX_PHOTO_BYTES:
        raise PhotoError(f"A photo can be at most {MAX_PHOTO_BYTES // 1_000_000} MB.")
    too_large = PhotoError(f"A photo can have at most {_MAX_PIXELS // 1_000_000} megapixels.")
    try:
        with Image.open(io.BytesIO(content), formats=_FORMATS) as image:
            upright = None
            if image.width * image.height <= _MAX_PIXELS:
                image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
                upright = ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError, KeyError):
        raise PhotoError("This is not a photo that can be read. Use a JPEG, PNG or WebP file.") from None
    if upright is None:
        raise too_large
    on_white = Image.new("RGB", upright.size, "white")
    on_white.paste(upright, mask=upright)
    output = io.BytesIO()
    on_white.save(output, "JPEG", quality=82)
    return output.getvalue()


def store_photo(prepared: bytes) -> str:
    """Store what `prepare_photo` gave, and return the name for `Recipe.photo`."""
    return default_storage.save(f"photos/{uuid.uuid4().hex}.jpg", ContentFile(prepared))
