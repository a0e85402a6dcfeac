"""What task families are written with. Only the server can import this: it needs Django."""

from seeds.authoring import *  # noqa: F403
from seeds.authoring.toolkit import *  # noqa: F403
