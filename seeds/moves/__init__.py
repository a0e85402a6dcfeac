"""Page moves: runs of actions that solutions share, so that a change to a page is mended once."""
