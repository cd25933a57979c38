"""Our speed beside a peer's, measured in the same run. `make bench` runs them all."""
