"""One module for each method, with its helpers. `registry.METHODS` lists them."""
