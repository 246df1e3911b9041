"""How lit runs the tests: `lit test`, or with `--param build=DIR` for a build folder other than `build`.

A test whose tools are missing is skipped, unless `--param skip=never` makes that an error.
"""

import importlib.util
import os
import shutil
import sys
from pathlib import Path

import lit.formats

tests = Path(__file__).resolve().parent
build = Path(lit_config.params.get("build", tests.parent / "build")).resolve()

config.name = "vrw"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".test"]
config.excludes = ["Inputs", "bench", "tools", "unit"]
if lit_config.params.get("sanitize"):
    config.excludes += ["docs", "install"]  # they link the library as a user would, without a sanitizer
config.test_source_root = str(tests)
config.test_exec_root = str(build / "test" / "lit")

llvm = ["/usr/lib/llvm-22/bin", "/opt/homebrew/opt/llvm/bin"]
path = os.pathsep.join(map(str, [build / "bin", tests / "tools", *llvm, os.environ["PATH"]]))
config.environment["PATH"] = path
config.environment["VRW_OPT"] = str(build / "bin" / "vrw-opt")  # for tools/toolchain.py
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
config.environment["VRW_GPU"] = os.environ.get("VRW_GPU", "")
# A sanitizer's finding must not look like the status 1 that a test of an error expects.
config.environment["ASAN_OPTIONS"] = "abort_on_error=1:allocator_may_return_null=1"
config.environment["UBSAN_OPTIONS"] = "abort_on_error=1:halt_on_error=1:print_stacktrace=1"

config.substitutions.append(("%{root}", str(tests.parent)))
config.substitutions.append(("%{build}", str(build)))
config.substitutions.append(("%{python}", sys.executable))

FEATURES = {
    "filecheck": ["FileCheck", "not", "count"],
    "qemu": ["qemu-aarch64", "aarch64-linux-gnu-gcc"],
    "mlir-opt": ["mlir-opt"],
    "llvm-mca": ["llvm-mca"],
    "ptxas": ["ptxas"],
    "dot": ["dot"],
    "packaging": ["cmake", "cpack", "dpkg-shlibdeps", "file", "git", "groff", "ninja", "pkg-config", "c++"],
}
for feature, programs in FEATURES.items():
    if all(shutil.which(program, path=path) for program in programs):
        config.available_features.add(feature)
    elif lit_config.params.get("skip") == "never":
        lit_config.fatal(f"the tests that require {feature} need {' and '.join(programs)}")
    else:
        lit_config.note(f"skipping the tests that require {feature}: they need {' and '.join(programs)}")
config.unsupported = "filecheck" not in config.available_features

# Those of docs/examples/smollm, in the Python that runs lit.
if all(map(importlib.util.find_spec, ["huggingface_hub", "numpy", "safetensors", "tokenizers"])):
    config.available_features.add("python-packages")
elif lit_config.params.get("skip") == "never":
    lit_config.fatal("the example of a model needs the packages of docs/examples/smollm/requirements.txt")
