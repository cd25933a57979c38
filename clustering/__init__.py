"""Clustering that is right by default: arrays or bytes in, frozen results out.

Each name loads on first use, so `import clustering` costs almost nothing.
"""

import lazy_loader

# The public names are listed once, in __init__.pyi, where type checkers read them too.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
