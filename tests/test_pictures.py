import zlib
from io import BytesIO
from random import Random

import pytest
from PIL import ExifTags, Image, PngImagePlugin
from tests.helpers.conversation import png

from anchorlab.pictures import BadPicture, picture_from
from anchorlab.protocol import limits
from anchorlab.scenario.format import ScenarioError
from anchorlab.scenario.yaml_io.reader import read_scenario


def saved(image, as_format, **options):
    image.save(file := BytesIO(), as_format, **options)
    return file.getvalue()


def noise(side=200):
    return Image.frombytes("RGB", (side, side), Random(0).randbytes(3 * side * side))


def png_that_claims(width, height):
    data = png()
    header = b"IHDR" + width.to_bytes(4) + height.to_bytes(4) + data[24:29]
    return data[:12] + header + zlib.crc32(header).to_bytes(4) + data[33:]


@pytest.mark.parametrize("as_format", ["JPEG", "PNG", "WEBP"])
def test_a_photo_is_scaled_turned_upright_and_stripped(as_format):
    photo, exif, text = Image.new("RGB", (3200, 1600), "blue"), Image.Exif(), PngImagePlugin.PngInfo()
    photo.paste("red", (0, 0, 1600, 1600))
    exif[ExifTags.Base.Orientation] = 6  # its left side is its top
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSMapDatum] = "my home"
    text.add_text("Location", "my home")
    data = saved(photo, as_format, exif=exif, xmp=b"my home", pnginfo=text, comment=b"my home") + b"my home"
    file = picture_from(data)
    shown = Image.open(BytesIO(file.data))
    assert shown.size == (file.picture.width, file.picture.height) == (800, 1600)
    assert shown.getpixel((400, 100))[0] > 200 > shown.getpixel((400, 1500))[0]
    assert b"my home" not in file.data and not shown.getexif()


@pytest.mark.parametrize(
    ("image", "as_format"),
    [
        (Image.new("RGBA", (9, 9), (200, 100, 0, 128)), "WEBP"),
        (Image.new("LA", (9, 9), (128, 0)), "PNG"),
        (Image.new("RGB", (9, 9), (200, 100, 0)).convert("P"), "PNG"),
        (Image.new("CMYK", (9, 9), (0, 128, 255, 0)), "JPEG"),
        (Image.new("1", (4000, 1), 1), "PNG"),
    ],
    ids=lambda value: getattr(value, "mode", value),
)
def test_colours_are_kept_and_a_saved_picture_reads_back_unchanged(image, as_format):
    file = picture_from(saved(image, as_format))
    shown = Image.open(BytesIO(file.data)).convert("RGBA")
    assert shown.getpixel((0, 0)) == pytest.approx(image.convert("RGBA").getpixel((0, 0)), abs=8)
    assert picture_from(file.data, file.stored_name).data == file.data


def test_sixteen_bit_grey_is_not_burnt_out():
    file = picture_from(saved(Image.new("I;16", (9, 9), 32_768), "PNG"))
    assert Image.open(BytesIO(file.data)).getpixel((0, 0)) == (128, 128, 128)


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: b"", "not_a_picture"),
        (lambda: b"<svg/>", "not_a_picture"),
        (lambda: saved(noise(), "GIF"), "not_a_picture"),
        (lambda: saved(noise(), "PNG")[:5_000], "picture_damaged"),
        (lambda: saved(noise(), "JPEG")[:5_000], "picture_damaged"),
        (lambda: saved(noise(), "WEBP")[:500], "picture_damaged"),
        (lambda: png() + bytes(limits.PICTURE_BYTES), "picture_too_large"),
        (lambda: png_that_claims(10_001, 10_000), "picture_too_many_pixels"),
        (lambda: png_that_claims(60_000, 60_000), "picture_too_many_pixels"),
    ],
)
def test_bad_input_is_refused_with_its_cause(make, reason):
    with pytest.raises(BadPicture) as raised:
        picture_from(make())
    assert raised.value.refusal.reason == reason


@pytest.mark.parametrize("as_format", ["JPEG", "PNG", "WEBP"])
def test_any_damage_gives_a_picture_or_a_refusal(as_format):
    exif, random, refused = Image.Exif(), Random(1), 0
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Make] = 3, "A camera"
    whole = saved(noise(12), as_format, exif=exif)
    for _ in range(300):
        data = bytearray(whole)
        data[random.randrange(len(data))] = random.randrange(256)
        try:
            Image.open(BytesIO(picture_from(bytes(data)).data)).load()
        except BadPicture:
            refused += 1
    assert refused


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ("attach: notes.png", "`notes.png` cannot be used. That is not a PNG"),
        ("attach: [gone.png]", "there is no file `gone.png`"),
        ("text: a, reply: [{crad: {title: Inn}}]", "Did you mean `card`"),
        ("text: a, reply: [{card: {}}]", "a card needs"),
        ("text: a, reply: [{tool: {name: t, result: a, fails: b}}]", "not both"),
        ("text: a, follow_up: {after: soon, text: b}", "not a duration"),
        ("reply: a", "needs `text`"),
    ],
)
def test_a_scenario_names_the_line_of_a_bad_part(tmp_path, fields, cause):
    (tmp_path / "notes.png").write_text("words")
    (tmp_path / "a.yaml").write_text(f"steps:\n- launch: web\n- say: {{surface: web, {fields}}}\n")
    with pytest.raises(ScenarioError, match=rf"a\.yaml:3: .*{cause}"):
        read_scenario(tmp_path / "a.yaml")
