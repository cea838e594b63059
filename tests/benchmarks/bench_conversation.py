"""Searching, pictures and facts at size, in a world with no windows. Times are of the processor, in milliseconds."""

import io
import json
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path
from random import Random

from PIL import Image

from anchorlab.pictures import BadPicture, picture_from
from anchorlab.scenario.runner import run_scenario
from anchorlab.scenario.yaml_io.reader import parse_scenario
from anchorlab.sim import actions
from anchorlab.sim.settling import unsettled
from anchorlab.sim.setup import History, Setup
from anchorlab.sim.world import World
from anchorlab.workspace.files import open_workspace

MESSAGES = 100_000


def timed(work):
    began = time.process_time()
    work()
    return round((time.process_time() - began) * 1000, 1)


def do(world, *steps, until=None):
    for step in steps:
        world.apply(step)
    world.clock.run(world.clock.now_ms + 600_000, until or (lambda: not unsettled(world)))


def search(conversations):
    """Over messages of about 250 bytes, half of them Chinese, in a file. The links add 40 virtual milliseconds."""
    random = Random(0)
    words = ["".join(random.choices("etaoinshrdlu", k=random.randint(2, 9))) for _ in range(20_000)]
    han = [chr(0x4E00 + number) for number in range(3_000)]
    texts = [
        " ".join(random.choices(words, k=40)) if n % 2 else "".join(random.choices(han, k=80)) for n in range(MESSAGES)
    ]
    each = MESSAGES // conversations
    history = tuple(History(f"c{n}", messages=tuple(texts[n * each : (n + 1) * each])) for n in range(conversations))
    queries = {"one_letter": "e", "word": words[7], "two_words": f"{words[8]} {words[9]}", "absent": "quartz"}
    queries |= {"chinese_character": han[5], "chinese_word": texts[0][3:5], "chinese_absent": "龘龘"}
    with tempfile.TemporaryDirectory() as folder, closing(open_workspace(Path(folder) / "w.sqlite")) as workspace:
        world = World(Setup(history=history), workspace)
        do(world, actions.Launch("web"))
        return {name: timed(lambda q=query: do(world, actions.Search("web", q))) for name, query in queries.items()}


def saved(image, as_format):
    image.save(file := io.BytesIO(), as_format)
    return file.getvalue()


def opening(with_pictures):
    """A thread of 1,000 exchanges: until its messages are on a surface, and until its pictures are too."""
    world, random = World(), Random(0)
    do(world, actions.Launch("desktop"), actions.Start("desktop", "long"), actions.Launch("web"))
    for _ in range(1_000):
        photo = Image.frombytes("RGB", (400, 300), random.randbytes(360_000))
        attach = (picture_from(saved(photo, "JPEG")),) if with_pictures else ()
        do(world, actions.Say("desktop", "Look", "Nice.", attach=attach))
    client = world.surfaces["web"].client
    shown = timed(lambda: do(world, actions.Join("web", "long"), until=lambda: client.thread))
    loaded = timed(lambda: do(world))
    while client.thread.has_older:
        do(world, actions.ScrollBack("web"))
    held = sum(len(client.pictures.get(picture.id) or b"") for picture in client.thread.pictures())
    return {"messages": shown, "then_pictures": loaded, "held_mb_after_scrolling_through": round(held / 1e6)}


def preparing():
    photo = Image.effect_mandelbrot((4_032, 3_024), (-2, -1, 1, 1), 50).convert("RGB")
    files = {"photo_12_megapixels": saved(photo, "JPEG"), "png_12_megapixels": saved(photo, "PNG")}
    files["refused_120_megapixels"] = saved(Image.new("1", (12_000, 10_000)), "PNG")

    def prepare(data):
        with suppress(BadPicture):
            picture_from(data)

    return {name: timed(lambda data=data: prepare(data)) for name, data in files.items()}


def facts(count):
    """One fact a turn, so that every prompt recalls all before it."""
    turns = (
        f"- [say: {{surface: web, text: a, reply: b, remember: {{k{n}: v}}}}, wait: settled]\n" for n in range(count)
    )
    scenario = parse_scenario(f"steps:\n- launch: web\n- start: {{surface: web, conversation: a}}\n{''.join(turns)}")
    return timed(lambda: run_scenario(scenario))


if __name__ == "__main__":
    figures = {
        "search": {f"{count}_conversations": search(count) for count in (10, 2_000)},
        "opening": {"no_pictures": opening(False), "1000_pictures": opening(True)},
        "preparing": preparing(),
        "facts": {count: facts(count) for count in (300, 3_000)},
    }
    print(json.dumps(figures))
