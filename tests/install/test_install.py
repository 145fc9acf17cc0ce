import json
import shutil

import pandas


def test_a_separate_project_explains_a_table(
    root, tmp_path, build_project, run, pumps_csv, cli_json
):
    programs = build_project(shutil.copytree(root / "examples/cpp", tmp_path / "project"))
    groups = json.loads(cli_json(pumps_csv))["groups"]
    assert len(groups) == 4
    expected = [f"{group['size']} rows: {group['reason']}" for group in groups]
    assert run(programs / "explain_file", pumps_csv).splitlines() == expected


def test_the_installed_command_explains_a_table(prefix, run, pumps_csv, cli_json):
    assert run(prefix / "bin/lpexplain", "explain", pumps_csv, "--json", "-") == cli_json(pumps_csv)


def test_both_commands_read_parquet_with_their_own_copy_of_arrow(prefix, command, run, pumps_csv):
    pandas.read_csv(pumps_csv).to_parquet("pumps.parquet")
    for program in [prefix / "bin/lpexplain", command]:
        assert run(program, "explain", "pumps.parquet").startswith("104 outliers among 1,464 rows")
        modules = program.parents[1] / "lib/lpexplain"
        assert f"=> {modules}/libparquet" in run("ldd", modules / "liblpexplain_arrow.so")


def test_the_installed_command_finds_its_cuda_module_if_one_was_built(prefix, build, run):
    was_built = (build / "lib/lpexplain/liblpexplain_cuda.so").exists()
    assert ("is missing" in run(prefix / "bin/lpexplain", "devices")) != was_built


def test_the_package_names_no_folder_of_the_build(prefix, root):
    (config,) = prefix.rglob("lpexplainConfig.cmake")
    assert str(root) not in config.read_text()


def test_each_component_has_the_licence_and_those_of_its_libraries(prefix):
    folders = list(prefix.glob("share/doc/*"))
    assert {"lpexplain", "liblpexplain-dev", "lpexplain-arrow"} <= {f.name for f in folders}
    for folder in folders:
        assert "Apache License" in (folder / "LICENSE").read_text()
        assert any(folder.glob("libraries/**/*.txt"))
