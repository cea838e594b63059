"""Nothing but the scenario decides a pixel."""

from tests.helpers.screenshot_command import STORY, run_json, verdicts, write

OTHER = "theme: light\nlocale: zh\nbrand: {accent: '#FF8800'}\n" + STORY.replace("ferry", "late " * 300)


def test_the_host_and_the_scenarios_before_change_no_pixel(tmp_path):
    write(tmp_path, story=STORY, other=OTHER)
    assert run_json(tmp_path, "--update", "story.yaml", "other.yaml")[0] == 0
    fonts = tmp_path / "config/fontconfig/fonts.conf"
    fonts.parent.mkdir(parents=True)
    fonts.write_text(
        '<fontconfig><match target="font"><edit name="antialias"><bool>false</bool></edit></match></fontconfig>'
    )
    host = {
        "TZ": "Asia/Kathmandu",
        "LANG": "ja_JP.UTF-8",
        "LC_ALL": "ar_EG.UTF-8",
        "LANGUAGE": "he",
        "QT_SCALE_FACTOR": "1.75",
        "QT_FONT_DPI": "144",
        "QT_STYLE_OVERRIDE": "windows",
        "QT_QPA_PLATFORM": "xcb",
        "QTWEBENGINE_CHROMIUM_FLAGS": "--force-dark-mode --force-device-scale-factor=2",
        "FONTCONFIG_FILE": str(fonts),
        "XDG_CONFIG_HOME": str(tmp_path / "config"),
        "PYTHONHASHSEED": "7",
    }
    status, printed = run_json(tmp_path, "other.yaml", "story.yaml", **host)
    assert [list(verdicts(each).values()) for each in printed["scenarios"]] == [["same"] * 6] * 2
    assert status == 0


def test_the_control_room_is_taken_on_request_and_shows_the_run(tmp_path):
    story = STORY.replace("screenshot: crashed", "screenshot: {name: crashed, windows: [lab, desktop]}")
    write(tmp_path, story=story)
    status, printed = run_json(tmp_path, "--update", "story.yaml")
    assert (status, [name for name in verdicts(printed["scenarios"][0]) if "lab" in name]) == (0, ["crashed-lab"])
    assert run_json(tmp_path, "story.yaml", TZ="Asia/Kathmandu", PYTHONHASHSEED="7")[0] == 0
    without_windows = run_json(tmp_path, "--no-gui", "story.yaml")[1]
    assert without_windows["scenarios"][0]["trace_sha256"] == printed["scenarios"][0]["trace_sha256"]

    write(tmp_path, story=story.replace("crash: avatar", "quit: avatar"))
    found = verdicts(run_json(tmp_path, "story.yaml")[1]["scenarios"][0])
    assert (found["crashed-lab"], found["crashed-desktop"]) == ("changed", "same")
