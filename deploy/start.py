"""The image's command: get the kernels ready, and only then open the port."""

import os
import shutil
import signal
from pathlib import Path

BUILT_KERNELS = Path(__file__).parent.parent / "kernels"


def main() -> None:
    # A container's first process ignores signals that it has no handler for. The server takes
    # over this one while it runs, and calls it once it has shut down.
    signal.signal(signal.SIGTERM, lambda *_: os._exit(0))
    # numba reads a cache only where it can also write.
    shutil.copytree(BUILT_KERNELS, os.environ["NUMBA_CACHE_DIR"], dirs_exist_ok=True)

    from clustering_ui.shell import command, warm_up

    # This loads the cache or, on another kind of CPU than the build's, compiles for that CPU.
    warm_up.compile_kernels()
    command.main()


if __name__ == "__main__":
    main()
