"""Makes Kore 2022 models."""
