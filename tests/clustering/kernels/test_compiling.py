import os
import shutil
import subprocess
import sys
from pathlib import Path

import clustering

INNER = "from clustering.kernels.compiling import kernel\n@kernel\ndef inner():\n    return {}\n"
OUTER = (
    "from clustering.kernels.compiling import kernel\nfrom clustering.kernels.inner import inner\n"
    "@kernel\ndef outer():\n    return inner()\n"
)


def test_editing_one_kernel_recompiles_those_that_call_it(tmp_path):
    kernels = tmp_path / "clustering" / "kernels"
    kernels.mkdir(parents=True)
    shutil.copy(Path(clustering.__file__).parent / "kernels" / "compiling.py", kernels)
    (kernels.parent / "__init__.py").touch()
    (kernels / "outer.py").write_text(OUTER)
    command = [sys.executable, "-c", "from clustering.kernels.outer import outer; print(outer())"]
    for answer in ("1", "22"):
        (kernels / "inner.py").write_text(INNER.format(answer))
        env = os.environ | {"PYTHONPATH": str(tmp_path)}
        assert subprocess.check_output(command, cwd=tmp_path, env=env, text=True).strip() == answer
