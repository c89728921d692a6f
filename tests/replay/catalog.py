"""Reads the cases in cases/ and the tests of a suite file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import yaml

HERE = Path(__file__).resolve().parent
SUITE = HERE / "suite.yaml"

Variant = Literal["working", "broken", "changed"]
VARIANTS: tuple[Variant, ...] = ("working", "broken", "changed")


@dataclass(frozen=True)
class Rewrite:
    """Replaces a text, during requests whose path ends with `path`."""

    old: str
    new: str
    path: str = ""


@dataclass(frozen=True)
class Difference:
    """How a variant differs from the working app. README.md describes the fields."""

    what: str = ""
    sql: str = ""
    query: Rewrite | None = None
    response: Rewrite | None = None
    fault: str = ""


@dataclass(frozen=True)
class Case:
    app: str
    differences: dict[Variant, Difference]
    proof: list[str]


@dataclass(frozen=True)
class Test:
    steps: list[Any]
    step_lines: list[int]


def read_difference(fields: dict[str, Any]) -> Difference:
    rewrites: dict[str, Any] = {key: Rewrite(**fields[key]) for key in ("query", "response") if key in fields}
    return Difference(**(fields | rewrites))


def read_cases() -> dict[str, Case]:
    cases = {}
    for file in sorted(HERE.glob("cases/*/*.yaml")):
        for case_id, fields in yaml.safe_load(file.read_text()).items():
            differences: dict[Variant, Difference] = {
                "working": Difference(),
                "broken": read_difference(fields["broken"]),
                # A harmless change touches the data and nothing else.
                "changed": Difference(what=fields["changed"]["what"], sql=fields["changed"]["sql"]),
            }
            cases[case_id] = Case(file.parent.name, differences, fields["proof"])
    return cases


def child(mapping: Any, name: str) -> Any:
    """The value of a key in a YAML node, which unlike a loaded value knows its line."""
    return next(value for key, value in mapping.value if key.value == name)


def read_tests(suite: Path) -> dict[str, Test]:
    text = suite.read_text()
    tests = {}
    for test, node in zip(yaml.safe_load(text)["tests"], child(yaml.compose(text), "tests").value, strict=True):
        tests[test["id"]] = Test(test["steps"], [step.start_mark.line + 1 for step in child(node, "steps").value])
    return tests
