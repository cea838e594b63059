"""JUnit XML, for CI servers."""

import re
from pathlib import Path
from typing import Literal, NamedTuple

from junitparser import Error, Failure, JUnitXml, Skipped, TestCase, TestSuite

from anchorlab.fileio import write_atomically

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


def write_suite(path: Path, name: str, cases: list[JUnitCase], **properties: str) -> None:
    suite = TestSuite(_text(name))
    for key, value in properties.items():
        suite.add_property(key, _text(value))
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
