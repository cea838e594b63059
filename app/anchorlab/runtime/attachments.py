"""The pictures of a user's message: put together from their chunks, and checked before they are kept."""

from msgspec.structs import replace

from anchorlab.pictures import picture_from
from anchorlab.protocol import limits, refusals
from anchorlab.protocol.content import Picture
from anchorlab.protocol.refusals import Refused
from anchorlab.protocol.transfer import Assembler, ChunksMissing


def attachments(named: list[Picture], assembler: Assembler) -> tuple[tuple[Picture, ...], dict[str, bytes]]:
    """The message's parts, and their bytes by id. Raises `Refused` or `ChunksMissing`.

    A client's word for a picture's kind and size is not trusted. A picture that it did not prepare is prepared here.
    """
    if any(picture.size > limits.PICTURE_BYTES for picture in named):
        raise Refused(refusals.PICTURE_TOO_LARGE)
    if len(named) > limits.PICTURES or sum(max(0, each.size) for each in named) > limits.MESSAGE_PICTURE_BYTES:
        raise Refused(refusals.TOO_MANY_PICTURES)
    if missing := assembler.missing(named):
        raise ChunksMissing(missing)
    files = [picture_from(assembler.assemble(picture), picture.id) for picture in named]
    alts = (picture.alt[: limits.NAME_CHARACTERS] for picture in named)
    parts = tuple(replace(file.picture, alt=alt) for file, alt in zip(files, alts, strict=True))
    return parts, {file.picture.id: file.data for file in files}
