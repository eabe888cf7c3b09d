"""Open a picture as a viewer would see it."""

import os
import warnings

from PIL import Image, ImageOps, UnidentifiedImageError

from deixis.errors import InputError


def open_image(path: str | os.PathLike[str], *, upright: bool = True) -> Image.Image:
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path) as image:
            return as_seen(image) if upright else _in_rgb(image)
    except UnidentifiedImageError:
        raise InputError(f"{path}: isn't an image that can be read") from None
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise InputError(f"{path}: can't be read: {cause[:1].lower()}{cause[1:]}") from None


def as_seen(image: Image.Image) -> Image.Image:
    """Upright, in 8-bit RGB, and on white where it is transparent."""
    return _in_rgb(ImageOps.exif_transpose(image))


def _in_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I") or image.mode == "F":  # `convert` would clip these to white
        image = image.convert("F")
        brightest = image.getextrema()[1]
        assert isinstance(brightest, float)
        full = 1 if brightest <= 1 else 255 if brightest <= 255 else 65535
        image = image.point(lambda level: level * (255 / full) + 0.5)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")
