"""Long jobs: their chunks, the runner, Dask and stores."""
