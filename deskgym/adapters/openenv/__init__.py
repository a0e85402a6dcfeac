"""The server behind `deskgym openenv`. Its protocol is public, and its Python names are not."""

from deskgym.adapters import needs_extra

with needs_extra("openenv"):
    from deskgym.adapters.openenv.server import serving

__all__ = ["serving"]
