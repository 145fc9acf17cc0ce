"""Fails on an include that goes up the layers or sideways, and on two types of one name.

python3 scripts/check_layers.py [<the project's folder>]
"""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

# Top first. A folder may include itself and the lines below it.
LAYERS = [
    ["cli", "python"],
    ["whole API"],
    ["partitions"],
    ["report", "persist"],
    ["tasks"],
    ["stages"],
    ["bayes"],
    ["io"],
    ["model"],
    ["data"],
    ["runtime"],
    ["kernels"],
    ["base"],
]
DEPTHS = {layer: depth for depth, line in enumerate(LAYERS) for layer in line}
# Only these know of files. All the others take a Table.
FRONTS = {"cli", "python", "whole API", "partitions"}

# The layer of each header in include/lpexplain.
PUBLIC_HEADERS = {
    "whole API": ["lpexplain"],
    "partitions": ["partitions"],
    "report": ["assign_report", "compare_report", "output", "report", "scatter"],
    "persist": ["saved"],
    "tasks": [
        "assign",
        "bench",
        "compare",
        "detect",
        "devices",
        "explain",
        "explanation",
        "generate",
        "sparse_edge",
        "stages",
    ],
    "stages": ["options"],
    "bayes": ["bayes", "bayes_table"],
    "io": ["frame", "read"],
    "model": ["change", "feature_pair", "reason"],
    "data": ["cause", "missing_cells", "records", "table"],
    "base": ["context", "device_profile", "error", "matrix", "safe_text"],
}
PUBLIC_LAYERS = {
    Path(f"include/lpexplain/{name}.hpp"): layer
    for layer, names in PUBLIC_HEADERS.items()
    for name in names
}

INCLUDE_ROOTS = [Path("include"), Path("src"), Path("kernels")]
SOURCE_SUFFIXES = {".c", ".cc", ".cpp", ".cu", ".cuh", ".h", ".hpp", ".inc"}
INCLUDE = re.compile(r'\s*#\s*include\s*(?:"(?P<quoted>[^"]+)"|<(?P<angled>[^>]+)>|\w)')
NAMESPACE = re.compile(r"(?:inline )?namespace ?([\w:]*) ?\{$")
TYPE = re.compile(r"(?:struct|class|union|enum(?: class)?) (\w+)(?: final)?(?: : .*)? \{")


class Place(NamedTuple):
    layer: str
    stage: str | None = None


def place_of(path: Path) -> Place | None:
    """None for a header or a folder that is not listed above."""
    match path.parts:
        case ("kernels", *_):
            return Place("kernels")
        case ("src", "stages", stage, _, *_):
            return Place("stages", stage)
        case ("src", folder, _, *_) if folder in DEPTHS:
            return Place(folder)
    return Place(PUBLIC_LAYERS[path]) if path in PUBLIC_LAYERS else None


def objection(source: Place, target: Place) -> str | None:
    if source.layer == target.layer:
        if target.stage in (None, source.stage):
            return None
        return f"{source.stage or source.layer} may not include the stage {target.stage}"
    if DEPTHS[target.layer] < DEPTHS[source.layer]:
        return f"{source.layer} may not include {target.layer}, which is above it"
    if DEPTHS[target.layer] == DEPTHS[source.layer]:
        return f"{source.layer} may not include {target.layer}, which is beside it"
    if target.layer == "io" and source.layer not in FRONTS:
        return f"{source.layer} may not include io, which is for the fronts alone"
    return None


def find_header(root: Path, name: str, folders: list[Path]) -> Path | None:
    """A header that CMake writes is found by its template."""
    for folder in folders:
        path = Path(os.path.normpath(folder / name))
        if (root / path).is_file() or (root / f"{path}.in").is_file():
            return path
    return None


def check_include(root: Path, path: Path, source: Place, include: re.Match[str]) -> str | None:
    if quoted := include["quoted"]:
        header = find_header(root, quoted, [path.parent, *INCLUDE_ROOTS])
    elif angled := include["angled"]:
        header = find_header(root, angled, INCLUDE_ROOTS)
        if header is None:
            return None  # A library's.
    else:
        return "an include by a macro cannot be checked"
    target = place_of(header) if header else None
    if target is None:
        return f"{header or quoted} is in no layer"
    why = objection(source, target)
    return why and f"{why} ({header})"


def sources(root: Path) -> list[Path]:
    return sorted(
        path.relative_to(root)
        for folder in INCLUDE_ROOTS
        for path in (root / folder).rglob("*")
        if Path(path.name.removesuffix(".in")).suffix in SOURCE_SUFFIXES
    )


def linked_types(text: str) -> Iterator[str]:
    """The full names of the types that a formatted file defines outside anonymous namespaces."""
    scopes: list[str] = []
    for line in text.split("\n"):
        if opened := NAMESPACE.match(line):
            scopes.append(opened[1])
        elif line.startswith("}  // namespace"):
            scopes.pop()
        elif all(scopes) and (defined := TYPE.match(line)):
            yield "::".join([*scopes, defined[1]])


def name_clashes(root: Path) -> Iterator[str]:
    """Layers that never meet in one file still meet in the linker, which mixes up their types."""
    homes: dict[str, Path] = {}
    for path in sources(root):
        for name in linked_types((root / path).read_text("utf-8")):
            if homes.setdefault(name, path) != path:
                yield f"{path}: {name} is also defined in {homes[name]}"


def violations(root: Path) -> Iterator[str]:
    paths = sources(root)
    if not paths:
        yield f"{root}: holds no sources"
    for path in paths:
        source = place_of(path)
        if source is None:
            yield f"{path}: is in no layer: give it one in scripts/check_layers.py"
            continue
        for number, line in enumerate((root / path).read_text("utf-8").split("\n"), 1):
            include = INCLUDE.match(line)
            if include and (why := check_include(root, path, source, include)):
                yield f"{path}:{number}: {why}"


if __name__ == "__main__":
    project = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parents[1]
    sys.exit("\n".join([*violations(project), *name_clashes(project)]) or None)
