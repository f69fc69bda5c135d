"""Checks `--format sarif` against the SARIF 2.1.0 schema that OASIS publishes.

Usage: sarif.py BINARY SCHEMA PROJECT...    (needs the `jsonschema` package)
"""

import json
import subprocess
import sys
from pathlib import Path

import jsonschema


def main(binary: str, schema: str, *projects: str) -> None:
    validator = jsonschema.Draft7Validator(json.loads(Path(schema).read_text()), format_checker=jsonschema.FormatChecker())
    results = 0
    for project in projects:
        for command in ("check", "simulate"):
            run = subprocess.run([binary, command, project, "--format", "sarif"], capture_output=True, check=False)
            log = json.loads(run.stdout)
            validator.validate(log)
            results += len(log["runs"][0]["results"])
    if results == 0:
        sys.exit("no project has a fault, so no result was checked")
    print(f"{2 * len(projects)} logs with {results} results are valid")


if __name__ == "__main__":
    main(*sys.argv[1:])
