"""JUnit XML, for CI servers."""

import re
from pathlib import Path

from junitparser import Error, Failure, JUnitXml, TestCase, TestSuite

from anchorlab.fileio import write_atomically
from anchorlab.testing.results import Result, Settings, replay_command

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def _text(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)


def write_junit(path: Path, results: list[Result], settings: Settings) -> None:
    suite = TestSuite("anchorlab")
    for result in results:
        folder = Path(result.case.path).parent.as_posix()
        case = TestCase(_text(result.case.label), _text(folder), round(result.wall_s, 3))
        if not result.passed:
            kind = Error if result.status == "invalid" else Failure
            problem = kind(_text(result.message.partition("\n")[0]), result.violation)
            problem.text = _text(f"{result.message}\n\nReplay: {replay_command(result.case, settings)}")
            case.result = [problem]
        if result.warnings:
            case.system_err = _text("\n".join(result.warnings))
        suite.add_testcase(case)
    document = JUnitXml()
    document.add_testsuite(suite)
    document.update_statistics()  # type: ignore[no-untyped-call]
    write_atomically(path, document.tostring())  # type: ignore[no-untyped-call]
