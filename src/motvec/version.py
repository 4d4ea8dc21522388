"""The release number, which the build reads and manifests record."""

__version__ = "0.1.0"
