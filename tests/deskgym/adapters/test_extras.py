import sys
from importlib import import_module

import pytest

from deskgym import BadInput


@pytest.mark.parametrize(
    ("module", "package", "extra"),
    [
        ("deskgym.adapters.gymnasium", "gymnasium", "gymnasium"),
        ("deskgym.adapters.mcp", "mcp_types", "mcp"),
        ("deskgym.agents.anthropic_computer", "anthropic", "anthropic"),
    ],
)
def test_a_missing_extra_says_how_to_install_it(monkeypatch, module, package, extra):
    for name in [name for name in sys.modules if name.startswith(module)]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, package, None)
    with pytest.raises(ImportError, match=rf"pip install 'deskgym\[{extra}\]'") as raised:
        import_module(module)
    assert isinstance(raised.value, BadInput)
