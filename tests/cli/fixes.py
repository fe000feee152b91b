"""Applies the `fix` of lint's findings."""

from pathlib import Path


def apply_fixes(findings, folder=Path()):
    # From the end of each file, so that the places of the others still hold.
    for finding in sorted(findings, key=lambda f: (f["line"], f["column"]), reverse=True):
        if fix := finding.get("fix"):
            path = folder / finding["file"]
            lines = path.read_bytes().splitlines(keepends=True)
            before = b"".join(lines[: finding["line"] - 1]) + lines[finding["line"] - 1][: finding["column"] - 1]
            after = lines[fix["end_line"] - 1][fix["end_column"] - 1 :] + b"".join(lines[fix["end_line"] :])
            path.write_bytes(before + fix["text"].encode() + after)
