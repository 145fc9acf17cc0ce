# A thin front for the presets in CMakePresets.json.
#
#   make             build/release/bin/lpexplain
#   make gpu-check   on a machine with a GPU: conformance, compute-sanitizer and the benchmarks
#   make gpu-bundle  build/gpu-bundle, to run gpu-check on a machine that cannot build
#   make demo        explain the example table and write its report
#   make test        every test; PRESET=sanitize runs those of C++ under ASan and UBSan
#   make install     the command and the C++ library, under PREFIX
#   make deb         the same as Debian packages, in build/release/packages
#   make wheel       the Python package for other machines, in build/dist; it takes micromamba

PRESET ?= release
CMAKE_OPTIONS ?=
PREFIX ?= /usr/local
BUILD := build/$(PRESET)

# The Python package is a build of its own, which takes the release build's objects from this cache.
export CMAKE_CXX_COMPILER_LAUNCHER ?= ccache
# nvcc's preprocessor shows only the GPU's side of a file, so the cache must go by the headers.
export CMAKE_CUDA_COMPILER_LAUNCHER ?= env;CCACHE_DEPEND=1;ccache
export CCACHE_BASEDIR ?= $(CURDIR)

.PHONY: all configure demo everything test libraries install deb wheel gpu-bundle gpu-check

all: configure
	@cmake --build --preset $(PRESET) --target lpexplain_cli

configure:
	@scripts/install-packages build
	@scripts/python-env scripts/arrow-requirements.txt
	@cmake --preset $(PRESET) --log-level=WARNING $(CMAKE_OPTIONS)

demo: configure
	@cmake --build --preset $(PRESET) --target lpexplain_cli
	@mkdir -p build/demo
	$(BUILD)/bin/lpexplain explain examples/pumps.csv --report build/demo/pumps.html --svg build/demo
	@echo "Open build/demo/pumps.html in a browser."

everything: configure
	@cmake --build --preset $(PRESET)

test: everything
	@ctest --preset $(PRESET) --parallel $$(nproc)
ifeq ($(PRESET),release)
	@scripts/test-packages $(CMAKE_OPTIONS)
endif

libraries: configure
	@cmake --build --preset $(PRESET) --target lpexplain_cli lpexplain_frame

install: libraries
	@cmake --install $(BUILD) --prefix $(PREFIX)

deb: libraries
	@cpack --config $(BUILD)/CPackConfig.cmake

wheel:
	@scripts/install-packages build
	@scripts/make-wheel $(CMAKE_OPTIONS)

gpu-bundle: configure
	@cmake --build --preset $(PRESET) --target lpexplain_cli kernel_bench conformance_test gpu_test
	@scripts/make-gpu-bundle $(BUILD) build/gpu-bundle

# A bundle with no build beside it was made elsewhere, and is used as it is.
gpu-check: $(if $(wildcard $(BUILD)),gpu-bundle,$(if $(wildcard build/gpu-bundle),,gpu-bundle))
	@scripts/gpu-check build/gpu-bundle
