# A thin front for the presets in CMakePresets.json.
#
#   make         build/release/bin/lpexplain
#   make demo    explain the example table and write its report
#   make test    every test; PRESET=sanitize runs them under ASan and UBSan

PRESET ?= release
CMAKE_OPTIONS ?=
BUILD := build/$(PRESET)

.PHONY: all configure demo test

all: configure
	@cmake --build --preset $(PRESET) --target lpexplain_cli

configure:
	@scripts/install-packages build
	@cmake --preset $(PRESET) --log-level=WARNING $(CMAKE_OPTIONS)

demo: configure
	@cmake --build --preset $(PRESET) --target lpexplain_cli
	@mkdir -p build/demo
	$(BUILD)/bin/lpexplain explain examples/pumps.csv --report build/demo/pumps.html --svg build/demo
	@echo "Open build/demo/pumps.html in a browser."

test: configure
	@cmake --build --preset $(PRESET)
	@ctest --preset $(PRESET) --parallel $$(nproc)
