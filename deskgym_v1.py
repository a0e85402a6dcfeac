"""The taskset id `deskgym-v1`. verifiers can import a taskset only by a top-level name."""

from deskgym.adapters.verifiers import DeskEnv, DeskHarness, DeskTaskset

__all__ = ["DeskEnv", "DeskHarness", "DeskTaskset"]
