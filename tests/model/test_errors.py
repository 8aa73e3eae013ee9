import sys
from pathlib import Path

import pytest

from linkwright.model.errors import InputError, require_module


# As MuJoCo and onnxruntime fail on a Windows that has no msvcp140.dll.
@pytest.mark.parametrize("failure", ["FileNotFoundError('Could not find module')", "ImportError('DLL load failed')"])
def test_on_windows_a_missing_dll_is_told_from_a_missing_package(monkeypatch, failure):
    Path("simulator.py").write_text(f"raise {failure}")
    monkeypatch.syspath_prepend(Path.cwd())
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(InputError, match=r"Driving needs simulator, .* Visual C\+\+ Redistributable"):
        require_module("simulator", "Driving")
    with pytest.raises(InputError, match="pip install no_such_simulator"):
        require_module("no_such_simulator", "Driving")
