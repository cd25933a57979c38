"""Reading pictures, reducing their colours and writing them as PNG."""
