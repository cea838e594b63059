"""JUnit XML, for CI servers."""

import re
from pathlib import Path
from typing import Literal, NamedTuple

from junitparser import Error, Failure, JUnitXml, Skipped, TestCase, TestSuite

from anchorlab.fileio import write_atomically
from anchorlab.testing.results import Result, Settings, replay_command

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def _text(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)


class JUnitCase(NamedTuple):
    name: str
    group: str
    duration_s: float
    state: Literal["passed", "failure", "error", "skipped"] = "passed"
    message: str = ""
    details: str = ""
    kind: str | None = None
    output: str = ""
    warnings: str = ""


def write_suite(path: Path, name: str, cases: list[JUnitCase]) -> None:
    suite = TestSuite(name)
    for each in cases:
        case = TestCase(_text(each.name), _text(each.group), round(each.duration_s, 3))
        if each.state != "passed":
            problem = {"failure": Failure, "error": Error, "skipped": Skipped}[each.state](
                _text(each.message), each.kind
            )
            problem.text = _text(each.details)
            case.result = [problem]
        if each.output:
            case.system_out = _text(each.output)
        if each.warnings:
            case.system_err = _text(each.warnings)
        suite.add_testcase(case)
    document = JUnitXml()
    document.add_testsuite(suite)
    document.update_statistics()  # type: ignore[no-untyped-call]
    write_atomically(path, document.tostring())  # type: ignore[no-untyped-call]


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
