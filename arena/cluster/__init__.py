"""Runs tasks on the workers of a Dask cluster, which need nothing but entrant."""
