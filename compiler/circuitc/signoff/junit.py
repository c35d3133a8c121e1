"""A verdict as JUnit XML, which CI services show as test results."""

from xml.etree import ElementTree

from circuitc.signoff.verdict import Verdict


def junit(verdict: Verdict) -> bytes:
    statuses = [check.status for check in verdict.checks.values()]
    suites = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(
        suites,
        "testsuite",
        name="circuitc",
        tests=str(len(statuses)),
        failures=str(statuses.count("fail")),
        errors=str(statuses.count("skipped")),
        skipped=str(statuses.count("n/a")),
    )
    # A check that should have run and did not is an error, so that no CI shows it green.
    tags = {"fail": "failure", "skipped": "error", "n/a": "skipped"}
    for name, check in verdict.checks.items():
        case = ElementTree.SubElement(suite, "testcase", classname="circuitc", name=name)
        if check.status in tags:
            outcome = ElementTree.SubElement(case, tags[check.status], message=check.summary)
            outcome.text = "\n".join(check.findings)
    ElementTree.indent(suites)
    return ElementTree.tostring(suites, encoding="utf-8", xml_declaration=True)
