"""Baseline files: ordinary PNGs that also say what drew them, and that can be matched without decoding.

The last text chunk is a seal: one hash over the pixels and every byte of the file before it. If fresh pixels give the
same seal, they are the file's pixels. Any other PNG, or an edited one, just takes the slow way and is decoded.
"""

import hashlib
import platform
import struct
import zlib

from PySide6.QtCore import QBuffer, qVersion
from PySide6.QtGui import QImage, QImageWriter

_DRAWN_BY = "Software"
_SEAL_KEY = b"anchorlab-seal\0"


def _chunk(kind: bytes, content: bytes) -> bytes:
    return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))


_END = _chunk(b"IEND", b"")
_TAIL_BYTES = len(_chunk(b"tEXt", _SEAL_KEY + 64 * b"0") + _END)


def this_renderer() -> str:
    return f"Qt {qVersion()} on {platform.machine()} {' '.join(platform.libc_ver())}".strip()


def renderer_of(baseline: QImage) -> str:
    return baseline.text(_DRAWN_BY)


def opaque(image: QImage) -> QImage:
    return image.convertToFormat(QImage.Format.Format_RGB32)


def _sealed(body: bytes, image: QImage) -> bytes:
    seal = hashlib.sha256(struct.pack(">II", image.width(), image.height()) + body)
    seal.update(image.constBits())
    return body + _chunk(b"tEXt", _SEAL_KEY + seal.hexdigest().encode()) + _END


def encode(image: QImage) -> bytes:
    """Write a baseline. `image` is `opaque`, here and in `holds`."""
    buffer = QBuffer()
    writer = QImageWriter(buffer, b"png")
    writer.setText(_DRAWN_BY, this_renderer())
    writer.write(image)
    return _sealed(bytes(buffer.data().data()).removesuffix(_END), image)


def holds(png: bytes, image: QImage) -> bool:
    return png == _sealed(png[:-_TAIL_BYTES], image)


def decode(png: bytes) -> QImage | None:
    image = QImage.fromData(png)
    return None if image.isNull() else opaque(image)
