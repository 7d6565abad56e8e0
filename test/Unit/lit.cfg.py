"""Runs the GoogleTest programs that ptx2spv_add_unittest() builds."""

import os

import lit.formats

config.name = "ptx2spv-unit"
config.test_source_root = config.test_exec_root
config.test_format = lit.formats.GoogleTest(".", "Tests")
config.environment["POCL_CACHE_DIR"] = os.path.join(config.test_exec_root, "..", "pocl-cache")
for name in ("HOME", "OCL_ICD_VENDORS"):
    if name in os.environ:
        config.environment[name] = os.environ[name]
