"""The wheel that scripts/make-wheel has built, on something like a user's machine."""

import os

import pytest


@pytest.fixture(scope="session")
def wheel(root):
    (wheel,) = root.glob("build/dist/*.whl")
    return wheel


@pytest.fixture(scope="session")
def home(root, wheel, run, tmp_path_factory):
    """A later Python's environment, with the wheel alone, installed with no compiler in reach."""
    home = tmp_path_factory.mktemp("user") / "venv"
    run(root / "build/later-python/bin/python", "-m", "venv", home)
    install = ["pip", "install", "--no-compile", "--only-binary=:all:", wheel]
    run(*install, env=os.environ | {"PATH": str(home / "bin")})
    return home


@pytest.fixture(scope="session")
def site_packages(home):
    (folder,) = home.glob("lib/python3.*/site-packages")
    return folder


@pytest.fixture(scope="session")
def command(home):
    return home / "bin/lpexplain"


@pytest.fixture(scope="session")
def python(home, run):
    return lambda code, *words, **options: run(home / "bin/python", "-c", code, *words, **options)


@pytest.fixture(scope="session")
def cuda_modules(home):
    modules = list(home.glob("lib/**/liblpexplain_cuda.so"))
    if not modules:
        pytest.skip("the wheel was built without the CUDA toolkit")
    return modules
