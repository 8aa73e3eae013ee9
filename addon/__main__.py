"""The installed command."""

import gc
import os


def main() -> None:
    # These keep a command quick to start: no threads for our small matrices, and no collecting while importing.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.disable()
    from .commands.cli import run

    gc.freeze()
    gc.enable()
    run()


if __name__ == "__main__":
    main()
