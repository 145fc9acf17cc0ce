import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def build(root):
    return Path(os.environ.get("LPEXPLAIN_BUILD", root / "build/release"))


@pytest.fixture(scope="session")
def prefix(build, run, tmp_path_factory):
    """An installation that has been moved since."""
    folder = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", build, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(scope="session")
def build_project(prefix, run):
    """Builds a CMake project against the installation, and gives the folder of its programs."""

    def build_project(source):
        run(
            "cmake",
            "-G",
            "Ninja",
            "-S",
            source,
            "-B",
            source / "out",
            f"-DCMAKE_PREFIX_PATH={prefix}",
        )
        run("cmake", "--build", source / "out")
        return source / "out"

    return build_project
