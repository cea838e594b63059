"""Encodes pictures as an H.264 clip or a GIF, through PyAV."""

import zlib
from collections import deque
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from fractions import Fraction
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile

import av
import av.filter
from av.video.reformatter import VideoReformatter
from PySide6.QtGui import QImage

from anchorlab.voice.recordings import SAMPLE_RATE

_FRAMES_AHEAD = 4  # of the encoder
_BT_709 = 1  # what players assume of HD video
_PALETTE_EVERY = 5
_SOUND_BITS = 56_000  # a second


def _frame(pixels: bytes | bytearray | memoryview, width: int, height: int) -> av.VideoFrame:
    frame = av.VideoFrame(width, height, "bgra")
    plane, row_bytes = frame.planes[0], 4 * width
    target, source = memoryview(plane), memoryview(pixels)
    for row in range(height):  # a plane's rows are padded
        start = row * plane.line_size
        target[start : start + row_bytes] = source[row * row_bytes : (row + 1) * row_bytes]
    return frame


def write_mp4(
    path: Path, frames: Iterable[tuple[QImage, bytes]], rate: int, size: tuple[int, int], *, kilobits: int = 0
) -> None:
    """Write an H.264 clip.

    Each frame is a picture and its sound, if any. With `kilobits` for each second, it is made small and not fast.
    """
    options = {"preset": "superfast", "crf": "20", "x264-params": "bframes=0:weightp=0"}
    if kilobits:
        options = {"preset": "veryfast", "crf": "24", "maxrate": f"{kilobits}k", "bufsize": f"{3 * kilobits}k"}
    frames = iter(frames)
    first = next(frames)
    with av.open(path, "w", "mp4", options={"movflags": "+faststart"}) as file, ThreadPoolExecutor(1) as encoder:
        stream = file.add_stream("libx264", rate, options=options)
        codec = stream.codec_context
        codec.width, codec.height = size
        codec.pix_fmt, codec.thread_type = "yuv420p", "AUTO"
        codec.colorspace = codec.color_primaries = codec.color_trc = _BT_709
        audio = file.add_stream("aac", SAMPLE_RATE, layout="mono", bit_rate=_SOUND_BITS) if first[1] else None
        converter, last_picture, frame = VideoReformatter(), QImage(), av.VideoFrame()

        def encode(number: int, picture: QImage, sound: bytes) -> None:
            nonlocal last_picture, frame
            if picture is not last_picture:
                source = _frame(picture.constBits(), *size)
                # Averaging the colours of four pixels takes a third of the time of the default filter.
                frame = converter.reformat(source, format="yuv420p", dst_colorspace="ITU709", interpolation="AREA")
                last_picture = picture
            frame.pts, frame.time_base = number, Fraction(1, rate)
            file.mux(stream.encode(frame))
            if audio is not None:
                samples = av.AudioFrame("s16", "mono", len(sound) // 2)
                samples.planes[0].update(sound)
                samples.sample_rate, samples.pts = SAMPLE_RATE, number * SAMPLE_RATE // rate
                file.mux(audio.encode(samples))

        pending: deque[Future[None]] = deque()
        for number, (picture, sound) in enumerate(chain([first], frames)):
            pending.append(encoder.submit(encode, number, picture, sound))
            if len(pending) > _FRAMES_AHEAD:
                pending.popleft().result()
        for future in pending:
            future.result()
        file.mux(stream.encode())
        if audio is not None:
            file.mux(audio.encode())


def write_gif(path: Path, pictures: Iterable[QImage], rate: int, size: tuple[int, int]) -> None:
    """Write a GIF. One palette suits the whole story, so the pictures wait on disk until it is known."""
    tick = Fraction(1, rate)
    sampler = av.filter.Graph()
    sampled = sampler.add_buffer(width=size[0], height=size[1], format="bgra", time_base=tick)
    sampler.link_nodes(sampled, sampler.add("palettegen"), sampler.add("buffersink")).configure()
    with TemporaryFile(dir=path.parent) as spool:
        kept: list[tuple[int, int]] = []  # each different picture's frame number, and its length in the spool
        last, number = None, 0
        for number, picture in enumerate(pictures):
            if picture is not last:
                if len(kept) % _PALETTE_EVERY == 0:
                    sampler.vpush(_frame(bytes(picture.constBits()), *size))
                kept.append((number, spool.write(zlib.compress(picture.constBits(), 1))))
            last = picture
        if last is not None and kept[-1][0] != number:  # the last picture lasts until the end
            kept.append((number, spool.write(zlib.compress(last.constBits(), 1))))
        sampler.vpush(None)
        spool.seek(0)
        frames = ((at, _frame(zlib.decompress(spool.read(length)), *size)) for at, length in kept)
        _write_with_palette(path, frames, sampler.vpull(), tick, size)


def _write_with_palette(
    path: Path,
    frames: Iterable[tuple[int, av.VideoFrame]],
    palette: av.VideoFrame,
    tick: Fraction,
    size: tuple[int, int],
) -> None:
    graph = av.filter.Graph()
    pictures = graph.add_buffer(width=size[0], height=size[1], format="bgra", time_base=tick)
    colours = graph.add_buffer(width=palette.width, height=palette.height, format=palette.format, time_base=tick)
    mapper, sink = graph.add("paletteuse", "dither=none:diff_mode=rectangle"), graph.add("buffersink")
    pictures.link_to(mapper, 0, 0)
    colours.link_to(mapper, 0, 1)
    mapper.link_to(sink)
    graph.configure()
    palette.pts = 0
    colours.push(palette)
    colours.push(None)
    with av.open(path, "w", "gif") as file:
        stream = file.add_stream("gif", 1 / tick)
        codec = stream.codec_context
        codec.width, codec.height = size
        codec.pix_fmt = "pal8"
        for number, frame in chain(frames, [(0, None)]):
            if frame is not None:
                frame.pts, frame.time_base = number, tick
            pictures.push(frame)
            try:
                while True:
                    file.mux(stream.encode(graph.vpull()))
            except (av.BlockingIOError, av.EOFError):
                continue
        file.mux(stream.encode())
