"""What task families are written with. Only the server can import this: it needs Django."""

from seeds.authoring import *  # noqa: F403
from seeds.authoring import __all__ as __all__
