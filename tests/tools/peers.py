"""The peers: other people's planners and simulators, which judge our files under `build.py test --peers`.

They are large, and their needs conflict. So each is an extra named `peers-NAME` in pyproject.toml, gets an environment
of its own, and is asked through a script.
"""

import json
import os
import subprocess
import sys
import tomllib

from . import HOME, ROOT, _once, _quietly

ENABLED = bool(os.environ.get("LINKWRIGHT_PEERS"))
PATIENCE_S = 1200  # on its first run a peer may compile its kernels, which takes minutes on a busy machine
_EXTRA_PREFIX = "peers-"


def _requirements():
    """By peer."""
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    return {name.removeprefix(_EXTRA_PREFIX): each for name, each in extras.items() if name.startswith(_EXTRA_PREFIX)}


def _install(peer, requirements):
    folder = HOME / "peers" / peer

    def install():
        _quietly(sys.executable, "-m", "venv", folder)
        _quietly(folder / "bin" / "python", "-m", "pip", "install", "--prefer-binary", *requirements)

    _once(folder, install)


def ask_peer(peer, script, question):
    """Run a script of this folder with a peer's Python. It reads JSON, and its last line of output is JSON."""
    python = HOME / "peers" / peer / "bin" / "python"
    assert python.exists(), f"{peer} is not installed. Run `python build.py test --peers`."
    command = [python, "-I", ROOT / "tests" / "tools" / script]
    result = subprocess.run(command, input=json.dumps(question), capture_output=True, text=True, timeout=PATIENCE_S)
    assert result.returncode == 0, (result.stdout + result.stderr)[-4000:]
    return json.loads(result.stdout.splitlines()[-1])


if __name__ == "__main__":
    for name, requirements in _requirements().items():
        if name in sys.argv[1:] or not sys.argv[1:]:
            _install(name, requirements)
