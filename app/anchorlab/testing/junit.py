"""The results of `anchorlab test` as JUnit XML."""

from pathlib import Path

from anchorlab.scenario.junit import JUnitCase, write_suite
from anchorlab.testing.results import Result, Settings, replay_command


def write_junit(path: Path, results: list[Result], settings: Settings) -> None:
    cases = [
        JUnitCase(
            result.case.label,
            Path(result.case.path).parent.as_posix(),
            result.wall_s,
            "passed" if result.passed else "error" if result.status == "invalid" else "failure",
            result.message.partition("\n")[0],
            f"{result.message}\n\nReplay: {replay_command(result.case, settings)}",
            result.violation,
            warnings="\n".join(result.warnings),
        )
        for result in results
    ]
    write_suite(path, "anchorlab", cases)
