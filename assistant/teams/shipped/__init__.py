"""The teams that come with the package."""
