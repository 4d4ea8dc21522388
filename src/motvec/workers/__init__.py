"""One executor interface, `Pool`: over threads, processes or a Dask cluster."""
