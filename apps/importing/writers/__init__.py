"""A batch, through its mask, into the bound company."""
