"""How long `anchorlab export` takes, from the command to the file, beside how long the story lasts."""

import json
import re
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from anchorlab.scenario.builtin_stories import stories_in

# Nothing stands still: three windows stream, and the avatar speaks, in every frame.
WORST_CASE = f"""\
steps:
  - launch: desktop
  - launch: avatar
  - launch: web
  - start: {{surface: desktop, conversation: talk}}
  - wait: settled
  - join: {{surface: avatar, conversation: talk}}
  - join: {{surface: web, conversation: talk}}
  - say: {{surface: desktop, text: Go, reply: {"The river runs past the old mill and the bridge. " * 70}}}
  - wait: 100ms
  - wait: settled
  - crash: avatar  # or the clip would go on for its speech, with little else moving
"""


def measure(story, output):
    began_s = time.perf_counter()
    command = [sys.executable, "-m", "anchorlab", "export", story, "-o", output]
    said = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    story_s, export_s = int(re.search(r": (\d+) s of story", said)[1]), time.perf_counter() - began_s
    return {
        "story_s": story_s,
        "export_s": round(export_s, 1),
        "times_real_time": round(story_s / export_s, 2),  # the target for the always-moving clip is 2
        "megabytes": round(output.stat().st_size / 1e6, 2),
    }


def main():
    with TemporaryDirectory() as name:
        folder = Path(name)
        (worst := folder / "always-moving.yaml").write_text(WORST_CASE)
        demo, _one_day, _side_by_side, crash, *_others = stories_in("en")
        runs = [(demo, ".mp4"), (demo, ".gif"), (demo, ".html"), (crash, ".mp4"), (worst, ".mp4")]
        runs.append((worst, ".html"))  # the target is 15 MB a minute
        figures = {story.stem + suffix: measure(story, folder / f"out{suffix}") for story, suffix in runs}
    print(json.dumps(figures, indent=2))


if __name__ == "__main__":
    main()
