"""Prints "N passed, N failed" for one `bazel test`, given its event file and its exit status.

Test cases are read from each log: Catch2's summary, or a script's own "N passed, N failed". A
target that prints neither is one case. One that crashed, timed out or was not built is a failure.
"""

import json
import re
import sys
from pathlib import Path
from urllib.parse import unquote, urlparse

ALL_PASSED = re.compile(r"^All tests passed \(.* in (\d+) test cases?\)$", re.M)
MIXED = re.compile(r"^(?:test cases:.*|\d+ passed, \d+ failed.*)$", re.M)


def cases_in(log):
    """The passed and failed cases that a log reports, or None."""
    if found := ALL_PASSED.findall(log):
        return int(found[-1]), 0
    if found := MIXED.findall(log):
        counts = {word: int(n) for n, word in re.findall(r"(\d+) (passed|failed)(?! as)", found[-1])}
        return counts.get("passed", 0), counts.get("failed", 0)
    return None


def count(result):
    logs = [out["uri"] for out in result.get("testActionOutput", []) if out["name"] == "test.log"]
    text = "".join(Path(unquote(urlparse(uri).path)).read_text(errors="replace") for uri in logs)
    succeeded = result.get("status") == "PASSED"
    passed, failed = cases_in(text) or (int(succeeded), 0)
    return passed, failed if succeeded else max(failed, 1)


def main(event_file, bazel_status):
    events = [json.loads(line) for line in Path(event_file).read_text().splitlines()]
    counts = [count(event["testResult"]) for event in events if "testResult" in event]
    passed = sum(each for each, _ in counts)
    failed = sum(each for _, each in counts)
    if bazel_status != "0":
        failed = max(failed, 1)
    print(f"{passed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
