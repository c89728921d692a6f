"""The commands of `run`: each serves the apps, runs Troupe on them and compares its verdicts with the labels."""

import argparse
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

import yaml

from apps.server import serving
from catalog import SUITE, VARIANTS, Case, Variant, read_cases, read_tests

TROUPE = os.environ.get("TROUPE", "troupe")
BREAKAGES_FOR_EACH_MISS = 30
HARMLESS_PERCENT_TO_PASS = 80
# A check on a broken app waits until its time is up, so that time is short.
STEP_TIMEOUTS: dict[Variant, str] = {"working": "5s", "broken": "3s", "changed": "5s"}
WORKERS = os.environ.get("TROUPE_WORKERS", "4")


@dataclass(frozen=True)
class Result:
    """`verdict` is Troupe's, "unrecorded", "too slow", or "failed early" for a failure before the step under test."""

    verdict: str
    message: str = ""
    calls: int = 0


@dataclass(frozen=True)
class Evaluation:
    cases: dict[str, Case]
    base_urls: dict[Variant, str]
    scratch: Path
    verbose: bool


def stop(message: str) -> NoReturn:
    print(message, file=sys.stderr)
    sys.exit(3)


def troupe_tests(arguments: list[str], scratch: Path, show_progress: bool = False) -> list[Any]:
    """Runs a command of Troupe's, and returns the tests in its JSON report."""
    # As variables, so that flags given to `record` override them.
    places = {"TROUPE_STORE": f"sqlite:{scratch}/troupe.db", "TROUPE_SCREENSHOT_DIR": f"{scratch}/screenshots"}
    command = [TROUPE, arguments[0], "--json", "-", *arguments[1:]]
    progress = None if show_progress else subprocess.PIPE
    with subprocess.Popen(command, env=os.environ | places, stdout=subprocess.PIPE, stderr=progress, text=True) as run:
        try:
            report, errors = run.communicate()
        finally:
            # Unlike a kill, this lets Troupe close its browser.
            run.terminate()
            run.wait()
    if not report:
        stop(f"{errors or ''}`troupe {arguments[0]}` exited with {run.returncode} and wrote no report.")
    return list(json.loads(report)["tests"])


def result_of(test: Any, first_line_under_test: int) -> Result:
    failure = (test["attempts"][-1].get("failure") if test["attempts"] else None) or {}
    early = test["verdict"] == "failed" and (failure.get("line") or 0) < first_line_under_test
    message = " ".join(failure.get("message", "").split())
    # No breakage slows a page down. The report has no field for this cause, only its words.
    if test["verdict"] == "failed" and "still loading" in message:
        return Result("too slow", message, test["usage"]["calls"])
    return Result("failed early" if early else test["verdict"], message, test["usage"]["calls"])


def run_suite(
    evaluation: Evaluation, suite: Path, ids: list[str], flags: list[str], show_progress: bool = False
) -> dict[str, Result]:
    """Runs suite.yaml, or a suite whose tests have the same lead-in steps."""
    if not ids:
        return {}
    originals, tests = read_tests(SUITE), read_tests(suite)
    arguments = ["run", str(suite), "--grep", f"^({'|'.join(ids)})$", *flags]
    results = {}
    for test in troupe_tests(arguments, evaluation.scratch, show_progress):
        lead_in_steps = len(originals[test["id"]].steps) - 1
        results[test["id"]] = result_of(test, tests[test["id"]].step_lines[lead_in_steps])
    return results


def count_right(evaluation: Evaluation, suite: Path, ids: list[str]) -> dict[Variant, int]:
    """Runs these tests on each variant with no model, and prints the wrong results and the totals."""
    right = dict.fromkeys(VARIANTS, 0)
    for variant in VARIANTS:
        timeout = os.environ.get("TROUPE_STEP_TIMEOUT", STEP_TIMEOUTS[variant])
        flags = ["--base-url", evaluation.base_urls[variant], "--step-timeout", timeout]
        flags += ["--recordings", "frozen", "--retries", "0", "--screenshots", "off", "--workers", WORKERS]
        results = run_suite(evaluation, suite, ids, flags)
        for case_id, case in evaluation.cases.items():
            result = results.get(case_id, Result("unrecorded"))
            is_right = result.verdict == ("failed" if variant == "broken" else "passed")
            right[variant] += is_right
            if evaluation.verbose or not is_right:
                what = case.differences[variant].what
                words = ["right" if is_right else "WRONG", variant, f"{case_id}:", result.verdict]
                print(*words, *([f"[{what}]"] if what else []), result.message, flush=True)
    total = len(evaluation.cases)
    print(f"working: {right['working']} of {total} passed")
    print(f"broken:  {right['broken']} of {total} caught")
    print(f"changed: {right['changed']} of {total} passed")
    return right


def list_steps(evaluation: Evaluation, suite: Path) -> dict[str, list[Any]]:
    tests = troupe_tests(["list", str(suite)], evaluation.scratch)
    return {test["id"]: test["steps"] for test in tests if test["id"] in evaluation.cases}


def record(evaluation: Evaluation, flags: list[str]) -> bool:
    flags = ["--base-url", evaluation.base_urls["working"], *flags]
    results = run_suite(evaluation, SUITE, list(evaluation.cases), flags, show_progress=True)
    for case_id, result in results.items():
        print(f"{result.verdict:<12} {result.calls:>2} calls  {case_id}  {result.message}".rstrip())
    passed = sum(result.verdict == "passed" for result in results.values())
    print(f"{passed} of {len(results)} passed")
    # A step that already has a recording replays it, and would lower the mean.
    if calls := [result.calls for result in results.values() if result.calls]:
        print(f"{sum(calls) / len(calls):.2f} calls a step, over the {len(calls)} steps that went to the model")
    return passed == len(results)


def replay(evaluation: Evaluation) -> bool:
    # One unrecorded step would make Troupe refuse the whole batch.
    recordings = SUITE.with_suffix(".recordings.json")
    recorded = json.loads(recordings.read_text())["tests"] if recordings.exists() else {}
    right = count_right(evaluation, SUITE, [case_id for case_id in evaluation.cases if case_id in recorded])
    total = len(evaluation.cases)
    return (
        right["working"] == total
        and (total - right["broken"]) * BREAKAGES_FOR_EACH_MISS <= total
        and right["changed"] * 100 >= total * HARMLESS_PERCENT_TO_PASS
    )


def prove(evaluation: Evaluation) -> bool:
    """Runs each test with its proof in place of its open-ended step."""
    for case_id, steps in list_steps(evaluation, SUITE).items():
        if steps[-1]["reads_as"] or not all(step["reads_as"] for step in steps[:-1]):
            stop(f"{case_id}: its last step must be open-ended, and the others direct.")
    tests = read_tests(SUITE)
    proofs = [{"id": name, "steps": tests[name].steps[:-1] + case.proof} for name, case in evaluation.cases.items()]
    suite = evaluation.scratch / "proofs.yaml"
    suite.write_text(yaml.safe_dump({"tests": proofs}, width=1000))
    right = count_right(evaluation, suite, list(evaluation.cases))
    return all(count == len(evaluation.cases) for count in right.values())


def serve(evaluation: Evaluation) -> NoReturn:
    for variant, url in evaluation.base_urls.items():
        print(variant, url, flush=True)
    while True:
        signal.pause()


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tests/replay/run", epilog="TROUPE names the binary.")
    parser.set_defaults(only="", verbose=False)
    commands = parser.add_subparsers(dest="command", required=True)
    recording = commands.add_parser("record", help="record the steps on the working apps, with a model")
    replaying = commands.add_parser("replay", help="replay the recordings on all three variants, with no model")
    proving = commands.add_parser("proofs", help="check the labels with direct steps")
    commands.add_parser("serve", help="serve the three variants until interrupted")
    for command in (recording, replaying, proving):
        command.add_argument("--only", metavar="REGEX", type=re.compile, default="", help="cases whose id matches")
    for command in (replaying, proving):
        command.add_argument("--verbose", action="store_true", help="print the right results too")
    recording.add_argument("flags", nargs="*", metavar="-- FLAG", help="for `troupe run`, such as --model")
    return parser.parse_args()


def main() -> bool:
    arguments = parse_arguments()
    cases, tests = read_cases(), read_tests(SUITE)
    if unpaired := cases.keys() ^ tests.keys():
        stop(f"In only one of suite.yaml and cases/: {', '.join(sorted(unpaired))}")
    chosen = {case_id: cases[case_id] for case_id in tests if re.search(arguments.only, case_id)}
    if not chosen:
        stop("No case matches --only.")
    if arguments.command != "serve" and not shutil.which(TROUPE):
        stop(f"{TROUPE} was not found: put troupe on the PATH, or set TROUPE to its path.")
    with tempfile.TemporaryDirectory() as scratch, serving(cases, Path(scratch)) as base_urls:
        evaluation = Evaluation(chosen, base_urls, Path(scratch), arguments.verbose)
        if arguments.command == "serve":
            serve(evaluation)
        if arguments.command == "record":
            return record(evaluation, arguments.flags)
        return replay(evaluation) if arguments.command == "replay" else prove(evaluation)


if __name__ == "__main__":
    for interruption in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(interruption, lambda *_: sys.exit(130))
    sys.exit(0 if main() else 1)
