"""Image sets: IDX files, a folder for each class, or scikit-learn's digits."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from circuitc.data.files import read_unpacked, table_files
from circuitc.errors import InputError

DIGITS = "sklearn:digits"
MAX_PIXELS = 4096
"""Of one image after pooling: each pixel becomes a pad."""
_SUFFIXES = {".png", ".jpg", ".jpeg", ".bmp", ".gif", ".pgm", ".tif", ".tiff", ".webp"}

Shape = tuple[int, int]


@dataclass(frozen=True)
class Images:
    pixels: np.ndarray
    """A row for each image, from 0 for black to 1 for white."""
    labels: np.ndarray
    shape: Shape
    test_from: int | None = None
    """Where the set's own test images start, if it has any."""
    white: float = 255.0
    """What the source had for a white pixel."""


def is_images(source: str, folder: Path) -> bool:
    """Whether a source is a set of images. A folder is, unless it has tables and no images."""
    path = folder / Path(source).expanduser()
    if source == DIGITS or not path.is_dir():
        return source == DIGITS
    pictures = any(map(image_files, path.glob("[!.]*/"))) or any(path.glob("*images*idx3*"))
    return pictures or not table_files(path)


def read_images(source: str, folder: Path, resize: int | None) -> Images:
    """Read a set, and pool each image down to `resize` pixels a side."""
    if source == DIGITS:
        from sklearn.datasets import load_digits

        values, labels = load_digits(return_X_y=True)
        return from_flat(values, labels, resize)
    path = folder / Path(source).expanduser()
    if idx_files := sorted(file for file in path.glob("*images*idx3*") if file.is_file()):
        return _read_idx_set(idx_files, resize)
    files = [file for entry in sorted(path.glob("[!.]*/")) for file in image_files(entry)]
    if not files:
        raise InputError(
            f"{path}: holds no images; expected a folder of pictures for each class, "
            "IDX files such as train-images-idx3-ubyte.gz, or a CSV file for each recording"
        )
    shape = _pooled_shape(_open(files[0]).shape, resize, path)
    labels = np.array([file.parent.name for file in files])
    return Images(read_image_files(files, shape), labels, shape)


def from_flat(values: np.ndarray, labels: np.ndarray, resize: int | None) -> Images:
    """Square images that come as rows of a table, with white at the next power of two."""
    side = math.isqrt(values.shape[1])
    if side**2 != values.shape[1] or not (values >= 0).all() or not values.any():
        raise InputError(f"{values.shape[1]} columns are not the pixels of a square image")
    white = 2 ** np.ceil(np.log2(values.max()))
    shape = _pooled_shape((side, side), resize, "data.resize")
    pixels = pool(np.reshape(values, (-1, side, side)), shape) / np.float32(white)
    return Images(pixels, np.asarray(labels).astype(str), shape, white=float(white))


def image_files(folder: Path) -> list[Path]:
    return sorted(file for file in folder.glob("[!.]*") if file.suffix.lower() in _SUFFIXES)


def read_image_files(paths: Sequence[Path], shape: Shape) -> np.ndarray:
    """A row of pixels for each file, whatever its size."""
    return np.vstack([pool(_open(path)[None], shape) for path in paths])


def pixel_names(shape: Shape) -> tuple[str, ...]:
    return tuple(f"pixel_{row}_{column}" for row, column in np.ndindex(shape))


def pool(images: np.ndarray, shape: Shape) -> np.ndarray:
    """The mean over each new pixel's area, with one flat row for each image."""
    down, across = (_shares(old, new) for old, new in zip(images.shape[1:], shape, strict=True))
    chunks = np.array_split(images, len(images) // 4096 + 1)
    pooled = np.concatenate([down @ chunk.astype(np.float32) @ across.T for chunk in chunks])
    return pooled.reshape(len(images), -1)


def _shares(old: int, new: int) -> np.ndarray:
    edges = np.arange(new + 1) * old / new
    covered = np.clip(edges[:, None] - np.arange(old), 0, 1)
    return (np.diff(covered, axis=0) * new / old).astype(np.float32)


def _pooled_shape(shape: tuple[int, ...], resize: int | None, place: Path | str) -> Shape:
    rows, columns = (resize, resize) if resize else shape
    if rows > shape[0] or columns > shape[1]:
        raise InputError(f"{place}: the images are {shape[0]}×{shape[1]}; `resize` only shrinks")
    if rows * columns > MAX_PIXELS:
        raise InputError(
            f"{place}: {rows}×{columns} is more than {MAX_PIXELS} pixels; set `data.resize: 14`"
        )
    return rows, columns


def _open(path: Path) -> np.ndarray:
    try:
        with Image.open(path) as image:
            return _grey(ImageOps.exif_transpose(image))
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise InputError(f"{path}: cannot be read as an image ({error})") from None


def _grey(image: Image.Image) -> np.ndarray:
    """From 0 for black to 1 for white, as the picture looks on white paper."""
    if image.mode[0] in "IF":  # Pillow's greyscale would clip or round these.
        white = 1 if image.mode == "F" else 2**16 - 1
        pixels = np.asarray(image, np.float32)
        if not ((pixels >= 0) & (pixels <= white)).all():
            span = f"{pixels.min():g} to {pixels.max():g}"
            raise ValueError(f"its pixels run from {span}; scale them to 0..{white}")
        return pixels / np.float32(white)
    if not image.has_transparency_data:
        return np.asarray(image.convert("L")) / np.float32(255)
    grey, alpha = np.moveaxis(
        np.asarray(image.convert("RGBA").convert("LA")) / np.float32(255), 2, 0
    )
    if np.ptp(alpha) and (grey[alpha > 0] == 1).all():
        raise ValueError("it is white on a transparent ground; save it on a dark one")
    return grey * alpha + 1 - alpha


def _read_idx_set(files: list[Path], resize: int | None) -> Images:
    """Files whose names say `t10k` or `test` are the test set. One beside its .gz counts once."""
    unique = {file.name.removesuffix(".gz"): file for file in files}.values()
    parts = []
    for file in sorted(unique, key=_is_test):
        images = _read_idx(file, dimensions=3)
        name = file.name.replace("images", "labels").replace("idx3", "idx1")
        labels = _read_idx(file.with_name(name), dimensions=1)
        if len(labels) != len(images):
            raise InputError(f"{file}: has {len(images)} images but {len(labels)} labels")
        shape = _pooled_shape(images.shape[1:], resize, file)
        parts.append((pool(images, shape) / np.float32(255), labels, shape, _is_test(file)))
    pixels, classes, shapes, tests = zip(*parts, strict=True)
    if len(set(shapes)) > 1:
        raise InputError(f"{files[0].parent}: its images differ in size; set `data.resize`")
    training = sum(len(part) for part, is_test in zip(classes, tests, strict=True) if not is_test)
    test_from = training if training and any(tests) else None
    return Images(np.vstack(pixels), np.concatenate(classes).astype(str), shapes[0], test_from)


def _is_test(file: Path) -> bool:
    return "t10k" in file.name or "test" in file.name


def _read_idx(path: Path, dimensions: int) -> np.ndarray:
    try:
        _, content = read_unpacked(path)
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error})") from None
    start = 4 + 4 * dimensions
    sizes = [int.from_bytes(content[at : at + 4]) for at in range(4, start, 4)]
    if (
        content[:4] != bytes([0, 0, 8, dimensions])
        or not 0 < math.prod(sizes) == len(content) - start
    ):
        raise InputError(f"{path}: is not a whole IDX file of bytes; download it again")
    return np.frombuffer(content, np.uint8, offset=start).reshape(sizes)
