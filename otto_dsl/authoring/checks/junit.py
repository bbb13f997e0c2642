"""Outcomes as JUnit XML, which CI services show as a list of tests."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from otto_dsl.authoring.checks.outcomes import Outcome

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def junit_xml(outcomes: list[Outcome]) -> bytes:
    suites = Element("testsuites")
    failures = sum(outcome.failed for outcome in outcomes)
    suite = SubElement(
        suites, "testsuite", name="otto check", tests=str(len(outcomes)), failures=str(failures)
    )
    for outcome in outcomes:
        case = SubElement(suite, "testcase", classname=outcome.site, name=outcome.path.stem)
        case.attrib |= {"file": str(outcome.path), "time": f"{outcome.seconds:.3f}"}
        if outcome.failed:
            reasons = [outcome.error.message] if outcome.error else outcome.faults
            kind = outcome.error.code if outcome.error else "wrong_result"
            SubElement(case, "failure", type=kind, message=reasons[0]).text = "\n".join(reasons)
        elif outcome.status == "skipped":
            SubElement(case, "skipped", message=outcome.note or "")
    indent(suites)
    return _NOT_IN_XML.sub("\ufffd", tostring(suites, "unicode")).encode() + b"\n"
