"""What the libraries hold."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..model.assembly import FORMAT
from ..model.errors import InputError
from .library import Library


def list_parts(folders: Iterable[Path]) -> dict[str, Any]:
    """Every part with its figures. A file that cannot be read is a finding, so that it hides no other."""
    library, parts, findings = Library(folders), [], []
    for ref in library.files:
        try:
            part = library.part(ref)
        except InputError as problem:
            findings.append(
                {"rule": "library.part_file", "severity": "warning", "subject": ref, "message": str(problem)}
            )
            continue
        about = {"ref": ref, "kind": part.kind, "description": part.description, "mass_kg": part.mass}
        parts.append({**about, **part.figures, "connectors": list(part.connectors)})
    return {
        "format": FORMAT,
        "parts": sorted(parts, key=lambda part: (part["kind"], part["ref"])),
        "findings": findings,
    }
