import json
import re
import subprocess
from pathlib import Path

import pandas
import pytest


def test_it_is_for_old_systems_and_every_later_python(wheel):
    assert wheel.name.endswith("-cp311-abi3-manylinux_2_28_x86_64.whl")


def test_python_gives_the_commands_result(python, cli_json, pumps_csv):
    code = "import lpexplain, sys; print(lpexplain.explain(sys.argv[1]).to_json())"
    groups = json.loads(python(code, pumps_csv))["groups"]
    assert groups
    assert groups == json.loads(cli_json(pumps_csv))["groups"]


def test_the_command_runs_on_glibc_2_28(root, run, command, pumps_csv):
    runtime = root / "build/old-system/runtime"
    glibc = runtime / "x86_64-conda-linux-gnu/sysroot/lib64"
    loader = [glibc / "ld-2.28.so", "--inhibit-cache", "--library-path", f"{glibc}:{runtime}/lib"]
    assert run(*loader, command, "explain", pumps_csv) == run(command, "explain", pumps_csv)


def test_both_read_parquet_without_pyarrow(run, command, python, pumps_csv):
    pandas.read_csv(pumps_csv).to_parquet("pumps.parquet")
    heading = run(command, "explain", pumps_csv).splitlines()[0]
    assert heading in run(command, "explain", "pumps.parquet")
    assert heading in python("import lpexplain; print(lpexplain.explain('pumps.parquet'))")


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"PAR1" + bytes(99) + b"PAR1", "Apache Arrow cannot read it"), (b"", "empty")],
)
def test_errors_cross_from_library_to_library(command, python, content, cause):
    Path("table").write_bytes(content)
    done = subprocess.run([command, "explain", "table"], capture_output=True, text=True)
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
    code = "import lpexplain\ntry: lpexplain.explain('table')\nexcept ValueError as e: print(e)"
    assert cause in python(code)


def test_it_takes_only_the_c_and_cxx_run_times_from_the_system(run, home, site_packages, command):
    (extension,) = site_packages.glob("lpexplain/_native/*.so")
    for program in [command, extension, *home.glob("lib/**/liblpexplain_arrow.so")]:
        for name, file in re.findall(r"(\S+) => (\S+)", run("ldd", program)):
            is_run_time = re.match(r"lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so", name)
            assert is_run_time or Path(file).resolve().is_relative_to(home), (program, name)


def test_it_looks_for_libraries_in_no_folder_that_others_may_write(run, home, command):
    for program in [command, *home.glob("lib/**/*lpexplain*/**/*.so*")]:
        for paths in re.findall(r"r(?:un)?path: \[(.*)\]", run("readelf", "--dynamic", program)):
            for path in paths.split(":"):
                assert path.startswith("$ORIGIN") or path == "/usr/local/cuda/lib64", program


def test_the_cuda_module_finds_the_libraries_of_the_extra(root, run, site_packages, cuda_modules):
    """The toolkit's stand in for them, as they are a large download."""
    folder = site_packages / "nvidia/cu13/lib"
    folder.parent.mkdir(parents=True)
    settings = (root / "build/wheel/CMakeCache.txt").read_text()
    folder.symlink_to(re.search("CUDA_cublas_LIBRARY:FILEPATH=(.*)/", settings)[1])
    assert len(cuda_modules) == 2
    for module in cuda_modules:
        found = dict(re.findall(r"(\S+) => (\S+)", run("ldd", module)))
        for name in "libcublas.so.13", "libcusolver.so.12":
            assert found[name].endswith(f"nvidia/cu13/lib/{name}")


def test_both_get_as_far_as_asking_for_the_driver(run, command, python, cuda_modules):
    for devices in run(command, "devices"), python("import lpexplain; print(lpexplain.devices())"):
        assert re.search("no NVIDIA driver|cuda:0", devices)


def test_it_has_the_licence_of_each_library_in_the_notice(root, home, site_packages):
    (licences,) = site_packages.glob("lpexplain-*.dist-info/licenses")
    assert "Apache License" in (licences / "LICENSE").read_text()
    named = set(re.findall(r"\s(\S+\.txt)\b", (licences / "NOTICE").read_text()))
    if not any(home.glob("lib/lpexplain/liblpexplain_cuda.so")):
        named -= {"cub.txt", "cuda.txt"}
    folder = licences / "libraries"
    held = {str(file.relative_to(folder)) for file in folder.rglob("*.txt") if file.stat().st_size}
    assert held == named | {"arrow/NOTICE.txt"}
