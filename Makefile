# A thin front for the presets in CMakePresets.json.
#
#   make             build/release/bin/lpexplain
#   make gpu-check   on a machine with a GPU: conformance, compute-sanitizer and the benchmarks
#   make gpu-bundle  build/gpu-bundle, to run gpu-check on a machine that cannot build
#   make demo        explain the example table and write its report
#   make test        every test; PRESET=sanitize runs them under ASan and UBSan

PRESET ?= release
CMAKE_OPTIONS ?=
BUILD := build/$(PRESET)

.PHONY: all configure demo test gpu-bundle gpu-check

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

gpu-bundle: configure
	@cmake --build --preset $(PRESET) --target lpexplain_cli kernel_bench conformance_test gpu_test
	@scripts/make-gpu-bundle $(BUILD) build/gpu-bundle

# A bundle with no build beside it was made elsewhere, and is used as it is.
gpu-check: $(if $(wildcard $(BUILD)),gpu-bundle,$(if $(wildcard build/gpu-bundle),,gpu-bundle))
	@scripts/gpu-check build/gpu-bundle
